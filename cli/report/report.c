#include <inttypes.h>
#include <string.h>

#include "frame/output.h"
#include "report/parts.h"

static void write_head(FILE *html, const report *page) {
    const char *subcommand = page->args->command->name;
    const char *title = page->task->title != NULL ? page->task->title : subcommand;
    html_write(html,
               "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
               "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
               "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
               "'unsafe-inline'\">\n"
               "<title>$ - hmmeda $</title>\n",
               title, subcommand);
    write_style(html);
    html_write(html, "</head><body><header><p>hmmeda $</p><h1>$</h1></header><main>\n", subcommand,
               title);
}

static void write_table(FILE *html, const report *page) {
    fputs("<div class=scroll><table>\n", html);
    for (size_t i = 0; i < json_array_size(page->table); i++) {
        const json_t *row = json_array_get(page->table, i);
        fputs("<tr>", html);
        for (size_t column = 0; column < json_array_size(row); column++) {
            html_write(html, i == 0 ? "<th>$</th>" : "<td>$</td>",
                       json_string_value(json_array_get(row, column)));
        }
        fputs("</tr>\n", html);
    }
    html_write(html, "</table></div><p class=note>$</p>\n", page->table_note);
}

static void write_summary(FILE *html, const report *page) {
    const char *headline =
        page->task->headline != NULL ? page->task->headline : page->task->value_label;
    fputs("<section id=summary><dl>\n", html);
    for (size_t i = 0; i < json_array_size(page->summary->lines); i++) {
        const json_t *line = json_array_get(page->summary->lines, i);
        const char *label = json_string_value(json_array_get(line, 0));
        if (strcmp(label, SOLUTION_LABEL) != 0) {
            fputs(strcmp(label, headline) == 0 ? "<div class=value>" : "<div>", html);
            html_write(html, "<dt>$</dt><dd>$</dd></div>\n", label,
                       json_string_value(json_array_get(line, 1)));
        }
    }
    fputs("</dl>\n", html);
    if (page->table != NULL) {
        write_table(html, page);
    }
    fputs("</section>\n", html);
}

static void write_shell_word(FILE *html, const char *word) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
    const char *quote = *word != '\0' && word[strspn(word, plain)] == '\0' ? "" : "'";
    html_write(html, " $", quote);
    for (; *word != '\0'; word++) {
        html_write(html, "$", *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
    }
    html_write(html, "$", quote);
}

static void write_command(FILE *html, const report *page) {
    const char *const *words = page->args->words;
    html_write(html, "<section id=command><h2>To reproduce it</h2><pre>hmmeda $", words[0]);
    if (arguments_text(page->args, "seed") == NULL) {
        fprintf(html, " --seed %" PRIu64, page->seed);
    }
    while (*++words != NULL) {
        write_shell_word(html, *words);
    }
    fputs("</pre>", html);
    if (arguments_text(page->args, "seconds") != NULL ||
        page->best->stop == HMMEDA_STOP_INTERRUPTED) {
        fputs("<p class=note>Where the clock or an interruption ends a search, another run may end "
              "elsewhere.</p>",
              html);
    }
    fputs("</section>\n", html);
}

static bool write_page(FILE *html, const report *page) {
    write_head(html, page);
    write_summary(html, page);
    bool written = page->table != NULL
                       ? write_convergence(html, page) && write_box_plots(html, page) &&
                             write_drawing(html, page)
                       : write_drawing(html, page) && write_convergence(html, page);
    for (size_t i = 0; written && i < page->series_count; i++) {
        written = page->series[i].model == NULL || write_model(html, page, &page->series[i]);
    }
    write_command(html, page);
    html_write(html, "</main><footer>hmmeda $, vector level $</footer></body></html>\n",
               hmmeda_version(), hmmeda_simd_level());
    return written;
}

hmmeda_status report_write(const report *page, hmmeda_error *error) {
    const char *path = arguments_text(page->args, "report");
    if (path == NULL) {
        return HMMEDA_OK;
    }
    output_file output;
    hmmeda_status status = output_open(path, &output, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    if (!write_page(output.stream, page)) {
        output_abandon(&output);
        return NO_MEMORY(error);
    }
    return output_commit(&output, error);
}
