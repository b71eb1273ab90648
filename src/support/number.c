#include "support/number.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hmmeda.h"

/* glibc and musl hand out a shared object for the C locale, so this neither fails nor allocates. */
static locale_t enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous) {
    freelocale(uselocale(previous));
}

double number_scan(const char *text, char **end) {
    locale_t previous = enter_c_locale();
    double value = strtod(text, end);
    leave_c_locale(previous);
    return value;
}

bool number_parse(const char *text, double *value) {
    char *end = NULL;
    *value = number_scan(text, &end);
    return end != text && *end == '\0';
}

const char *hmmeda_format_number(double value, char text[HMMEDA_NUMBER_SIZE]) {
    if (isnan(value)) {
        snprintf(text, HMMEDA_NUMBER_SIZE, "nan");
    } else if (fabs(value) <= 0x1p53 && value == trunc(value)) {
        snprintf(text, HMMEDA_NUMBER_SIZE, "%" PRId64, (int64_t)value);
    } else {
        locale_t previous = enter_c_locale();
        char tried[HMMEDA_NUMBER_SIZE];
        int digits = 15;
        do {
            snprintf(tried, sizeof tried, "%.*g", digits, value);
        } while (strtod(tried, NULL) != value && digits++ < 17);
        memcpy(text, tried, strlen(tried) + 1);
        leave_c_locale(previous);
    }
    return text;
}
