/* The best solution, as a tour, a Gantt chart or a list of items. */
#include <math.h>

#include "report/parts.h"

enum { MAP_SIZE = 1000, MOST_DOTS = 2500, MOST_BARS = 20000, MOST_CHIPS = 600 };

static void write_tour(FILE *html, const double *points, const hmmeda_result *best) {
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < 2 * best->length; i++) {
        low[i % 2] = fmin(low[i % 2], points[i]);
        high[i % 2] = fmax(high[i % 2], points[i]);
    }
    double scale = MAP_SIZE / fmax(1e-9, fmax(high[0] - low[0], high[1] - low[1]));
    fprintf(html,
            "<svg class=tour role=img aria-label='The tour' viewBox='-15 -15 %.0f %.0f'><polygon "
            "points='",
            (high[0] - low[0]) * scale + 30, (high[1] - low[1]) * scale + 30);
    for (size_t i = 0; i < best->length; i++) {
        const double *point = points + 2 * best->solution[i];
        fprintf(html, "%.1f,%.1f ", (point[0] - low[0]) * scale, (high[1] - point[1]) * scale);
    }
    fputs("'/>\n", html);
    for (size_t city = 0; best->length <= MOST_DOTS && city < best->length; city++) {
        fprintf(html, "<circle cx=%.1f cy=%.1f r=%.1f><title>City %zu</title></circle>\n",
                (points[2 * city] - low[0]) * scale, (high[1] - points[2 * city + 1]) * scale,
                fmin(8, 60 / sqrt((double)best->length)), city + 1);
    }
    fputs("</svg>\n", html);
}

static void write_bar(FILE *html, const axis *time, size_t position, int32_t job, double start,
                      double end, size_t top, size_t height) {
    const double labelled_width = 1.9;
    double left = axis_percent(time, start);
    double width = axis_percent(time, end) - left;
    fprintf(html,
            "<rect class='bar c%zu' x=%.3f%% width=%.3f%% y=%zu height=%zu>"
            "<title>Job %d: %.10g to %.10g</title></rect>\n",
            position % COLORS, left, width, top, height - 3, job + 1, start, end);
    if (width >= labelled_width) {
        fprintf(html, "<text class=job x=%.2f%% y=%zu text-anchor=middle>%d</text>\n",
                left + width / 2, top + height / 2 + 2, job + 1);
    }
}

static bool write_gantt(FILE *html, const hmmeda_problem *problem, size_t machines,
                        const hmmeda_result *best) {
    size_t bars = best->length * machines;
    if (bars > MOST_BARS) {
        fprintf(html, "<p class=note>A schedule of more than %d steps is not drawn.</p>",
                MOST_BARS);
        return true;
    }
    double *starts = calloc(2 * bars + 1, sizeof *starts);
    if (starts == NULL) {
        return false;
    }
    double *ends = starts + bars;
    hmmeda_problem_schedule(problem, best->solution, best->length, starts, ends, NULL);
    axis time = {.high = best->value > 0 ? best->value : 1};
    size_t row = machines <= 10 ? 28 : 18;
    chart_open(html, "The schedule: a row for each machine, a colour for each job", &time, NULL,
               (int)(machines * row));
    for (size_t machine = 0; machine < machines; machine++) {
        fprintf(html, "<text x=-6 y=%zu text-anchor=end>%zu</text>\n", machine * row + row / 2 + 3,
                machine + 1);
        for (size_t i = 0; i < best->length; i++) {
            size_t bar = (size_t)best->solution[i] * machines + machine;
            write_bar(html, &time, i, best->solution[i], starts[bar], ends[bar], machine * row,
                      row);
        }
    }
    chart_close(html, "Time");
    free(starts);
    return true;
}

static void write_chip(FILE *html, const search_task *task, size_t position, int32_t symbol,
                       bool chosen) {
    char buffer[HMMEDA_NUMBER_SIZE];
    const char *position_name = hmmeda_space_position_name(task->space, position);
    fputs(chosen ? "<li class=chosen>" : "<li>", html);
    if (position_name != NULL) {
        html_write(html, "<small>$</small> ", position_name);
    }
    html_write(html, "$</li>", task_name(task, position, symbol, buffer));
}

/* Shows the chosen items among the rest. A subset comes sorted. */
static void write_subset(FILE *html, const search_task *task, size_t items,
                         const hmmeda_result *best) {
    fprintf(html, "<p class=note>%zu of %zu are chosen.</p><ul class=chips>", best->length, items);
    size_t next = 0;
    for (int32_t item = 0; (size_t)item < items; item++) {
        bool chosen = next < best->length && best->solution[next] == item;
        next += chosen;
        if (chosen || items <= MOST_CHIPS) {
            write_chip(html, task, 0, item, chosen);
        }
    }
    fputs("</ul>\n", html);
}

static bool write_items(FILE *html, const search_task *task, const hmmeda_result *best) {
    hmmeda_space_info space;
    hmmeda_space_describe(task->space, &space);
    if (best->length > MOST_CHIPS || (task->numbered && space.kind != HMMEDA_SUBSET)) {
        char *text = task_solution_text(task, best->solution, best->length);
        html_write(html, "<pre class=items>$</pre>\n", text != NULL ? text : "");
        bool written = text != NULL;
        free(text);
        return written;
    }
    if (space.kind == HMMEDA_SUBSET) {
        write_subset(html, task, space.symbols, best);
        return true;
    }
    fputs("<ol class=chips>", html);
    for (size_t i = 0; i < best->length; i++) {
        write_chip(html, task, i, best->solution[i], true);
    }
    fputs("</ol>\n", html);
    return true;
}

bool write_drawing(FILE *html, const report *page) {
    hmmeda_problem_info info = {0};
    if (page->task->problem != NULL) {
        hmmeda_problem_describe(page->task->problem, &info);
    }
    fputs("<section id=solution><h2>Best solution</h2>\n", html);
    if (info.coordinates != NULL) {
        write_tour(html, info.coordinates, page->best);
    }
    bool written =
        (info.machines == 0 || write_gantt(html, page->task->problem, info.machines, page->best)) &&
        write_items(html, page->task, page->best);
    fputs("</section>\n", html);
    return written;
}
