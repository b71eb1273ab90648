/* Convergence curves and box plots. */
#include <math.h>

#include "frame/statistics.h"
#include "report/parts.h"

enum { SAMPLES = 300, BOX_ROW = 54, MOST_DOTS = 200 };

typedef struct quartiles {
    double low;
    double median;
    double high;
} quartiles;

/* The best value after so many evaluations, or NaN before the first. */
static double value_after(const hmmeda_result *run, double evaluations) {
    size_t low = 0;
    for (size_t high = run->history_length; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((double)run->history[middle].evaluation <= evaluations) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? run->history[low - 1].value : NAN;
}

/* Leaves the runs' values sorted in `values`. NaN until every run has one. */
static quartiles quartiles_after(const report *page, size_t series, double evaluations,
                                 double *values) {
    size_t count = page->run_count;
    for (size_t run = 0; run < count; run++) {
        values[run] = value_after(&page->series[series].runs[run], evaluations);
        if (isnan(values[run])) {
            return (quartiles){NAN, NAN, NAN};
        }
    }
    sort_values(values, count);
    return (quartiles){quantile(values, count, 0.25), quantile(values, count, 0.5),
                       quantile(values, count, 0.75)};
}

static double most_evaluations(const report *page) {
    double most = 2;
    for (size_t series = 0; series < page->series_count; series++) {
        for (size_t run = 0; run < page->run_count; run++) {
            most = fmax(most, (double)page->series[series].runs[run].evaluations);
        }
    }
    return most;
}

static double sample_at(const axis *x, int sample) {
    double share = (double)sample / SAMPLES;
    return round(x->logarithmic ? pow(x->high, share) : share * x->high);
}

/* Goes on with a path as steps through the samples, rightward or back. */
static void write_steps(FILE *html, const axis *x, const axis *y, const double *heights, int first,
                        bool back) {
    for (int i = first; i <= SAMPLES; i++) {
        int sample = back ? SAMPLES + first - i : i;
        int before = sample > first ? sample - 1 : sample;
        double across = axis_percent(x, sample_at(x, sample));
        double down = 100 - axis_percent(y, heights[back ? before : sample]);
        if (i == first && !back) {
            fprintf(html, "M%.2f %.2f", across, down);
        } else if (i == first || i == SAMPLES || heights[before] != heights[sample]) {
            fprintf(html, "H%.2fV%.2f", across, down);
        }
    }
}

static void write_curve(FILE *html, const report *page, size_t series, const axis *x, const axis *y,
                        double *values) {
    double low[SAMPLES + 1];
    double median[SAMPLES + 1];
    double high[SAMPLES + 1];
    int first = 0;
    for (int sample = 0; sample <= SAMPLES; sample++) {
        quartiles found = quartiles_after(page, series, sample_at(x, sample), values);
        low[sample] = found.low;
        median[sample] = found.median;
        high[sample] = found.high;
        first += isnan(found.median) != 0;
    }
    if (page->run_count > 1) {
        fprintf(html, "<path class='band c%zu' d='", series % COLORS);
        write_steps(html, x, y, low, first, false);
        write_steps(html, x, y, high, first, true);
        fputs("'/>\n", html);
    }
    fprintf(html, "<path class='curve c%zu' d='", series % COLORS);
    write_steps(html, x, y, median, first, false);
    html_write(html, "'><title>$</title></path>\n", page->series[series].label);
}

static void write_curves(FILE *html, const report *page, const char *title, const axis *x,
                         const axis *y, double *values) {
    chart_open(html, title, x, y, 250);
    fputs("<svg class=clipped viewBox='0 0 100 100' preserveAspectRatio=none>\n", html);
    for (size_t series = page->series_count; series-- > 0;) {
        write_curve(html, page, series, x, y, values);
    }
    fputs("</svg>", html);
    chart_close(html, x->logarithmic ? "Evaluations (logarithmic)" : "Evaluations");
}

/* The values that the first `series_count` series' quartiles take from one sample on. */
static void widen_range(const report *page, size_t series_count, const axis *x, int from,
                        double *values, double range[2]) {
    for (size_t series = 0; series < series_count; series++) {
        for (int sample = from; sample <= SAMPLES; sample++) {
            quartiles found = quartiles_after(page, series, sample_at(x, sample), values);
            range[0] = fmin(range[0], found.low);
            range[1] = fmax(range[1], found.high);
        }
    }
}

/* The leader's last nine tenths, or more if it is flat there, and the better half's ends. */
static axis close_up_axis(const report *page, const axis *x, double *values) {
    double range[2] = {NAN, NAN};
    widen_range(page, page->series_count / 2 + 1, x, SAMPLES, values, range);
    for (int from = SAMPLES / 10; from >= 0 && (from == SAMPLES / 10 || range[0] == range[1]);
         from--) {
        widen_range(page, 1, x, from, values, range);
    }
    return axis_around(fmin(range[0], page->best->value), fmax(range[1], page->best->value));
}

static void write_legend(FILE *html, const report *page) {
    fputs("<p class=legend>", html);
    for (size_t series = 0; series < page->series_count; series++) {
        fprintf(html, "<span><i class=c%zu></i>", series % COLORS);
        html_write(html, "$</span> ", page->series[series].label);
    }
    fputs("</p>\n", html);
}

bool write_convergence(FILE *html, const report *page) {
    double *values = calloc(page->run_count, sizeof *values);
    if (values == NULL) {
        return false;
    }
    html_write(
        html,
        "<section id=convergence><h2>Convergence</h2><p class=note>$ of the best solution so far",
        page->task->value_label);
    if (page->run_count > 1) {
        fprintf(html, ": the median of %zu runs, in a band between the quartiles", page->run_count);
    }
    fprintf(html, ". %s is better.</p>\n", page->maximize ? "Higher" : "Lower");
    if (page->table != NULL) {
        write_legend(html, page);
    }
    fputs("<div class=columns>", html);
    axis x = {1, most_evaluations(page), .logarithmic = true, .counts = true};
    double range[2] = {page->best->value, page->best->value};
    widen_range(page, page->series_count, &x, 0, values, range);
    axis y = axis_around(range[0], range[1]);
    write_curves(html, page, "The whole search", &x, &y, values);
    x = (axis){0, x.high, .counts = true};
    y = close_up_axis(page, &x, values);
    write_curves(html, page, "Close to the best", &x, &y, values);
    fputs("</div></section>\n", html);
    free(values);
    return true;
}

static void write_box(FILE *html, const report *page, size_t series, const axis *x,
                      double *values) {
    quartiles box = quartiles_after(page, series, INFINITY, values);
    double reach = 1.5 * (box.high - box.low);
    size_t first = 0;
    size_t last = page->run_count - 1;
    while (values[first] < box.low - reach) {
        first++;
    }
    while (values[last] > box.high + reach) {
        last--;
    }
    fprintf(html, "<g class='box c%zu' transform='translate(0 %zu)'>", series % COLORS,
            series * BOX_ROW);
    html_write(html, "<foreignObject width=100% height=20><p class=name>$</p></foreignObject>\n",
               page->series[series].label);
    double left = axis_percent(x, box.low);
    double middle = axis_percent(x, box.median);
    fprintf(
        html,
        "<line x1=%.2f%% x2=%.2f%% y1=33 y2='33'/><rect x=%.2f%% width=%.2f%% y=22 height='22'/>"
        "<line class=median x1=%.2f%% x2=%.2f%% y1=20 y2='46'/>\n",
        axis_percent(x, values[first]), axis_percent(x, values[last]), left,
        axis_percent(x, box.high) - left, middle, middle);
    for (size_t run = 0; run < page->run_count; run++) {
        if (page->run_count <= MOST_DOTS || run < first || run > last) {
            fprintf(html, "<circle cx=%.2f%% cy=%zu r='2'/>", axis_percent(x, values[run]),
                    26 + (run * 4 + 7) % 15);
        }
    }
    fputs("</g>\n", html);
}

bool write_box_plots(FILE *html, const report *page) {
    double *values = calloc(page->run_count, sizeof *values);
    if (values == NULL) {
        return false;
    }
    double range[2] = {NAN, NAN};
    for (size_t series = 0; series < page->series_count; series++) {
        quartiles_after(page, series, INFINITY, values);
        range[0] = fmin(range[0], values[0]);
        range[1] = fmax(range[1], values[page->run_count - 1]);
    }
    axis x = axis_around(range[0], range[1]);
    fputs("<section id=boxes><h2>Final values</h2><p class=note>A dot is a run. A box spans the "
          "quartiles around the median, and its whiskers reach at most 1.5 boxes further.</p>\n",
          html);
    chart_open(html, "The best of each run", &x, NULL, (int)page->series_count * BOX_ROW);
    for (size_t series = 0; series < page->series_count; series++) {
        write_box(html, page, series, &x, values);
    }
    chart_close(html, page->task->value_label);
    fputs("</section>\n", html);
    free(values);
    return true;
}
