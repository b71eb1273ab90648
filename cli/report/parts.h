/* The report's sections, and the HTML and SVG that they share. */
#ifndef HMMEDA_CLI_REPORT_PARTS_H
#define HMMEDA_CLI_REPORT_PARTS_H

#include "report/report.h"

/* Each is false if memory runs out. */
bool write_convergence(FILE *html, const report *page);
bool write_box_plots(FILE *html, const report *page);
bool write_drawing(FILE *html, const report *page);
bool write_model(FILE *html, const report *page, const report_series *series);

void write_style(FILE *html);

/* Writes `markup` with each `$` replaced by the next argument, a string, as plain text. All text
 * that comes from a user goes through here. */
void html_write(FILE *html, const char *markup, ...);

/* Series take the classes c0, c1, ... in turn. */
enum { COLORS = 10 };

/* Charts place marks in percent, so that they fit any width while their text keeps its size. */
typedef struct axis {
    double low;
    double high;
    bool logarithmic;
    bool counts; /* whole numbers, written as 20k or 3M */
} axis;

/* A linear axis with some room beyond both values. */
axis axis_around(double first, double second);
/* From 0 at `low` to 100 at `high`. */
double axis_percent(const axis *scale, double value);

/* Opens a figure, and an SVG with the grid and its labels. `y` may be NULL. */
void chart_open(FILE *html, const char *title, const axis *x, const axis *y, int height);
void chart_close(FILE *html, const char *x_label);

#endif
