/* The learned HMM, as heat maps. */
#include <math.h>
#include <string.h>

#include "report/parts.h"

enum { MOST_BLOCKS = 100, MOST_TITLED_CELLS = 4096, MOST_LABELS = 8, LONGEST_LABEL = 4 };

typedef struct heat_map {
    const char *title;
    const char *column_kind;
    const double *cells;
    size_t rows;
    size_t columns;
    const search_task *names; /* of the columns; NULL numbers them from 1 */
} heat_map;

static size_t divide_up(size_t count, size_t parts) {
    return (count + parts - 1) / parts;
}

static const char *column_name(const heat_map *map, size_t column,
                               char buffer[HMMEDA_NUMBER_SIZE]) {
    return map->names != NULL ? task_name(map->names, 0, (int32_t)column, buffer)
                              : hmmeda_format_number((double)column + 1, buffer);
}

static double block_maximum(const heat_map *map, size_t top, size_t left, size_t height,
                            size_t width) {
    double most = 0;
    for (size_t row = top; row < top + height && row < map->rows; row++) {
        for (size_t column = left; column < left + width && column < map->columns; column++) {
            most = fmax(most, map->cells[row * map->columns + column]);
        }
    }
    return most;
}

static void write_cells(FILE *html, const heat_map *map) {
    size_t height = divide_up(map->rows, MOST_BLOCKS);
    size_t width = divide_up(map->columns, MOST_BLOCKS);
    bool titled = height * width == 1 && map->rows * map->columns <= MOST_TITLED_CELLS;
    double peak = block_maximum(map, 0, 0, map->rows, map->columns);
    fprintf(html, "<svg class='heat clipped' viewBox='0 0 %zu %zu' preserveAspectRatio=none>\n",
            map->columns, map->rows);
    for (size_t row = 0; row < map->rows; row += height) {
        for (size_t column = 0; column < map->columns; column += width) {
            double chance = block_maximum(map, row, column, height, width);
            double shade = sqrt(chance / peak);
            if (!(shade >= 0.03)) {
                continue;
            }
            fprintf(html, "<path d='M%zu %zuh%zuv%zuh-%zuz' opacity=%.2f>", column, row, width,
                    height, width, shade);
            if (titled) {
                char buffer[HMMEDA_NUMBER_SIZE];
                html_write(html, "<title>$ $", map->column_kind, column_name(map, column, buffer));
                fprintf(html, ": %.3f</title>", chance);
            }
            fputs("</path>\n", html);
        }
    }
    fputs("</svg>\n", html);
}

static void write_labels(FILE *html, const heat_map *map) {
    for (size_t row = 0; map->rows > 1 && row < map->rows;
         row += divide_up(map->rows, MOST_LABELS)) {
        fprintf(html, "<text x=-6 y=%.2f%% dy=4 text-anchor=end>%zu</text>",
                100 * ((double)row + 0.5) / (double)map->rows, row + 1);
    }
    heat_map labelled = *map;
    char buffer[HMMEDA_NUMBER_SIZE];
    for (size_t column = 0; column < map->columns; column++) {
        labelled.names =
            strlen(column_name(map, column, buffer)) > LONGEST_LABEL ? NULL : labelled.names;
    }
    for (size_t column = 0; column < map->columns; column += divide_up(map->columns, MOST_LABELS)) {
        fprintf(html, "<text x=%.2f%% y=100%% dy=17 text-anchor=middle>",
                100 * ((double)column + 0.5) / (double)map->columns);
        html_write(html, "$</text>", column_name(&labelled, column, buffer));
    }
}

static void write_heat_map(FILE *html, const heat_map *map) {
    html_write(html,
               "<figure><figcaption>$</figcaption><div class=plot style='padding-left:4ch'>"
               "<svg role=img aria-label='$' ",
               map->title, map->title);
    fprintf(html, "height=%.0f><rect class=ground width=100%% height='100%%'/>\n",
            fmin(300, 24 * (double)map->rows));
    write_cells(html, map);
    write_labels(html, map);
    chart_close(html, map->column_kind);
}

bool write_model(FILE *html, const report *page, const report_series *series) {
    size_t states = hmmeda_hmm_states(series->model);
    size_t symbols = hmmeda_hmm_symbols(series->model);
    double *initial = calloc(states * (1 + states + symbols), sizeof *initial);
    if (initial == NULL) {
        return false;
    }
    double *transitions = initial + states;
    double *emissions = transitions + states * states;
    hmmeda_hmm_get(series->model, initial, transitions, emissions);
    hmmeda_space_info space;
    hmmeda_space_describe(page->task->space, &space);
    bool named = space.kind != HMMEDA_CHOICES && space.symbols == symbols;

    html_write(html, "<section class=model><h2>The HMM that $ learned</h2>", series->label);
    fprintf(html,
            "<p class=note>The last model of %s, with %zu states. A stronger colour is a higher "
            "probability%s.</p>\n<div class=columns>",
            page->run_count > 1 ? "the first run" : "the search", states,
            states > MOST_BLOCKS || symbols > MOST_BLOCKS ? "; a cell shows the highest of a block"
                                                          : "");
    write_heat_map(html, &(heat_map){"Transitions from each state", "Next state", transitions,
                                     states, states, NULL});
    write_heat_map(html, &(heat_map){"Emissions of each state", "Symbol", emissions, states,
                                     symbols, named ? page->task : NULL});
    write_heat_map(html, &(heat_map){"Where a solution starts", "State", initial, 1, states, NULL});
    fputs("</div></section>\n", html);
    free(initial);
    return true;
}
