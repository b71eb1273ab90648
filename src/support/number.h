/* Numbers as text, whatever the caller's locale. hmmeda_format_number writes them. */
#ifndef HMMEDA_SUPPORT_NUMBER_H
#define HMMEDA_SUPPORT_NUMBER_H

#include <stdbool.h>

/* strtod in the C locale. */
double number_scan(const char *text, char **end);

/* True if all of `text` is one number. */
bool number_parse(const char *text, double *value);

#endif
