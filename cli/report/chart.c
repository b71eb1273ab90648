#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "report/parts.h"

enum { MOST_TICKS = 12, LABEL_SIZE = 32 };

static void write_escaped(FILE *html, const char *text) {
    for (; *text != '\0'; text++) {
        if (strchr("<>&\"'\r", *text) != NULL) {
            fprintf(html, "&#%d;", *text);
        } else {
            fputc(*text, html);
        }
    }
}

void html_write(FILE *html, const char *markup, ...) {
    va_list texts;
    va_start(texts, markup);
    for (; *markup != '\0'; markup++) {
        if (*markup == '$') {
            write_escaped(html, va_arg(texts, const char *));
        } else {
            fputc(*markup, html);
        }
    }
    va_end(texts);
}

/* Halving first keeps the distance between any two finite values finite. */
static double half_distance(double from, double to) {
    return to / 2 - from / 2;
}

axis axis_around(double first, double second) {
    double low = fmin(first, second);
    double high = fmax(first, second);
    double size = fmax(fabs(low), fabs(high));
    double room = low < high ? fmax(half_distance(low, high) / 10, size * 1e-12) : size / 100;
    room = room > 1e-300 ? room : 1;
    return (axis){.low = fmax(low - room, -DBL_MAX), .high = fmin(high + room, DBL_MAX)};
}

double axis_percent(const axis *scale, double value) {
    double share = scale->logarithmic
                       ? log(value / scale->low) / log(scale->high / scale->low)
                       : half_distance(scale->low, value) / half_distance(scale->low, scale->high);
    return 100 * fmax(-100, fmin(100, share));
}

typedef struct ticks {
    size_t count;
    double percents[MOST_TICKS];
    char labels[MOST_TICKS][LABEL_SIZE];
    size_t widest;
} ticks;

static void add_tick(ticks *marks, const axis *scale, double value, double step) {
    char *label = marks->labels[marks->count];
    double size = fmax(fabs(scale->low), fabs(scale->high));
    if (scale->counts && value >= 1000) {
        int thousands = (int)fmin(4, floor(log10(value) / 3));
        snprintf(label, LABEL_SIZE, "%g%c", value / pow(1000, thousands), "kMGT"[thousands - 1]);
    } else if (size < 1e10 && step >= 1e-6) {
        snprintf(label, LABEL_SIZE, "%.*f", (int)fmax(0, ceil(-log10(step) - 1e-9)), value + 0.0);
    } else {
        snprintf(label, LABEL_SIZE, "%.*g", (int)fmin(17, log10(size / step) + 2), value + 0.0);
    }
    marks->widest = strlen(label) > marks->widest ? strlen(label) : marks->widest;
    marks->percents[marks->count++] = axis_percent(scale, value);
}

/* The smallest of 1, 2 or 5 times a power of ten that gives at most `most` intervals. */
static double round_step(const axis *scale, int most) {
    double least = half_distance(scale->low, scale->high) / most * 2;
    double power = pow(10, floor(log10(least)));
    double step = power * (least <= power       ? 1
                           : least <= 2 * power ? 2
                           : least <= 5 * power ? 5
                                                : 10);
    return scale->counts ? fmax(1, step) : step;
}

static ticks place_ticks(const axis *scale, int most) {
    ticks marks = {0};
    double step = scale->logarithmic ? ceil(log10(scale->high) / 7) : round_step(scale, most);
    double first = scale->logarithmic ? 0 : ceil(scale->low / step);
    for (int i = 0; i < MOST_TICKS; i++) {
        double value = scale->logarithmic ? pow(10, i * step) : (first + i) * step;
        if (value <= scale->high) {
            add_tick(&marks, scale, value, step);
        }
    }
    return marks;
}

void chart_open(FILE *html, const char *title, const axis *x, const axis *y, int height) {
    ticks across = place_ticks(x, 7);
    across = across.widest > 5 ? place_ticks(x, 4) : across;
    ticks up = y != NULL ? place_ticks(y, 7) : (ticks){.widest = 2};
    html_write(html, "<figure><figcaption>$</figcaption>\n", title);
    fprintf(html, "<div class=plot style='padding-left:%zuch'><svg role=img height=%d ",
            up.widest + 1, height);
    html_write(html, "aria-label='$'>\n", title);
    for (size_t i = 0; i < across.count; i++) {
        double at = across.percents[i];
        fprintf(html,
                "<line class=grid x1=%.2f%% x2=%.2f%% y2='100%%'/>"
                "<text x=%.2f%% y=100%% dy=17 text-anchor=middle>%s</text>\n",
                at, at, at, across.labels[i]);
    }
    for (size_t i = 0; i < up.count; i++) {
        double at = 100 - up.percents[i];
        fprintf(html,
                "<line class=grid y1=%.2f%% y2=%.2f%% x2='100%%'/>"
                "<text x=-7 y=%.2f%% dy=4 text-anchor=end>%s</text>\n",
                at, at, at, up.labels[i]);
    }
    fputs("<line class=base y1=100% y2=100% x2='100%'/>\n", html);
}

void chart_close(FILE *html, const char *x_label) {
    html_write(html, "</svg><p class=axis>$</p></div></figure>\n", x_label);
}
