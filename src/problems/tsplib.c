#include "problems/tsplib.h"

#include <math.h>

typedef struct parser {
    instance_reading *reading;
    scanner *input;
    arena *memory;
    tsplib_file *file;
    const tsplib_layout *layout;
    bool asymmetric; /* TYPE is ATSP */
    unsigned seen;   /* a bit for each keyword */
} parser;

static hmmeda_status read_name(parser *self) {
    self->reading->name = scanner_rest_of_line(self->input);
    return HMMEDA_OK;
}

static hmmeda_status read_type(parser *self) {
    word type = scanner_word(self->input);
    self->asymmetric = word_is(type, "ATSP");
    self->file->symmetric = word_is(type, "TSP");
    if (!self->asymmetric && !self->file->symmetric) {
        return SCAN_FAIL(self->input, "TYPE is \"%.*s\", but an instance must be a TSP or an ATSP",
                         type.length, type.text);
    }
    scanner_rest_of_line(self->input);
    return HMMEDA_OK;
}

static hmmeda_status read_dimension(parser *self) {
    self->input->at = scanner_rest_of_line(self->input).text;
    return scanner_size(self->input, "DIMENSION", MAX_INSTANCE_ITEMS, &self->file->cities);
}

static hmmeda_status read_metric(parser *self) {
    word name = scanner_word(self->input);
    self->file->metric = tsplib_find_metric(name);
    if (self->file->metric == NULL) {
        return SCAN_FAIL(self->input,
                         "EDGE_WEIGHT_TYPE \"%.*s\" is not supported: use EXPLICIT, "
                         "EUC_2D, EUC_3D, CEIL_2D, ATT, GEO, MAN_2D, MAN_3D, MAX_2D or MAX_3D",
                         name.length, name.text);
    }
    return HMMEDA_OK;
}

static hmmeda_status read_layout(parser *self) {
    word name = scanner_word(self->input);
    self->layout = tsplib_find_layout(name);
    if (self->layout == NULL && !word_is(name, "FUNCTION")) {
        return SCAN_FAIL(self->input, "unknown EDGE_WEIGHT_FORMAT \"%.*s\"", name.length,
                         name.text);
    }
    return HMMEDA_OK;
}

static hmmeda_status begin_section(parser *self, const char *section) {
    if (self->file->cities == 0 || self->file->metric == NULL) {
        return SCAN_FAIL(self->input, "%s must come before %s",
                         self->file->cities == 0 ? "DIMENSION" : "EDGE_WEIGHT_TYPE", section);
    }
    self->input->at = scanner_rest_of_line(self->input).text;
    return HMMEDA_OK;
}

static hmmeda_status read_point(scanner *input, const char *section, size_t cities, size_t axes,
                                double *points) {
    if (scanner_count_line(input) != axes + 1) {
        return SCAN_FAIL(input,
                         "expected a city's number and %zu coordinates, found %zu values "
                         "(decimals need a point, not a comma)",
                         axes, scanner_count_line(input));
    }
    double city = 0;
    hmmeda_status status = scanner_numbers(input, section, &city, 1);
    if (status != HMMEDA_OK) {
        return status;
    }
    char text[HMMEDA_NUMBER_SIZE];
    if (city < 1 || city > (double)cities || city != trunc(city)) {
        return SCAN_FAIL(input, "there is no city %s: they run from 1 to DIMENSION, %zu",
                         hmmeda_format_number(city, text), cities);
    }
    double *point = points + ((size_t)city - 1) * axes;
    if (!isnan(point[0])) {
        return SCAN_FAIL(input, "city %.0f is listed twice", city);
    }
    return scanner_numbers(input, section, point, axes);
}

static hmmeda_status read_points(parser *self, const char *section, size_t axes, double **points) {
    size_t cities = self->file->cities;
    *points = ARENA_ARRAY(self->memory, cities * axes, double);
    if (*points == NULL) {
        return fail_memory(self->input->error);
    }
    for (size_t city = 0; city < cities; city++) {
        (*points)[city * axes] = NAN;
    }
    hmmeda_status status = HMMEDA_OK;
    for (size_t count = 0; status == HMMEDA_OK && count < cities; count++) {
        if (!scanner_advance(self->input) || !scanner_at_number(self->input)) {
            return SCAN_FAIL(self->input, "%s ends after %zu cities, but DIMENSION is %zu", section,
                             count, cities);
        }
        status = read_point(self->input, section, cities, axes, *points);
    }
    return status;
}

static hmmeda_status read_coordinates(parser *self) {
    return read_points(self, "NODE_COORD_SECTION", self->file->metric->axes, &self->file->points);
}

static hmmeda_status read_display(parser *self) {
    return read_points(self, "DISPLAY_DATA_SECTION", 2, &self->file->display);
}

static hmmeda_status read_weights(parser *self) {
    tsplib_file *file = self->file;
    if (file->metric->distance != NULL) {
        return SCAN_FAIL(self->input, "EDGE_WEIGHT_SECTION contradicts EDGE_WEIGHT_TYPE %s",
                         file->metric->name);
    }
    if (self->layout == NULL) {
        return SCAN_FAIL(self->input, "EDGE_WEIGHT_SECTION needs an EDGE_WEIGHT_FORMAT before it, "
                                      "such as FULL_MATRIX");
    }
    if (self->asymmetric && !(self->layout->lower && self->layout->upper)) {
        return SCAN_FAIL(self->input, "an ATSP needs a FULL_MATRIX, not %s", self->layout->name);
    }
    if (file->cities > MAX_MATRIX_ITEMS) {
        scanner_describe(self->input, "DIMENSION is %zu, above the limit of %d for a matrix",
                         file->cities, MAX_MATRIX_ITEMS);
        return HMMEDA_ERROR_LIMIT;
    }
    return tsplib_read_weights(self->input, self->layout, file->cities, file->symmetric,
                               self->memory, &file->weights);
}

static hmmeda_status refuse_edges(parser *self) {
    return SCAN_FAIL(self->input, "fixed edges and incomplete graphs are not supported");
}

/* Any other line of text, such as a COMMENT, does not bear on the distances. */
static const struct keyword {
    const char *name;
    hmmeda_status (*read)(parser *self);
    bool section;
} keywords[] = {
    {"NAME", read_name, false},
    {"TYPE", read_type, false},
    {"DIMENSION", read_dimension, false},
    {"EDGE_WEIGHT_TYPE", read_metric, false},
    {"EDGE_WEIGHT_FORMAT", read_layout, false},
    {"NODE_COORD_SECTION", read_coordinates, true},
    {"DISPLAY_DATA_SECTION", read_display, true},
    {"EDGE_WEIGHT_SECTION", read_weights, true},
    {"FIXED_EDGES_SECTION", refuse_edges, false},
    {"EDGE_DATA_SECTION", refuse_edges, false},
};

static const struct keyword *find_keyword(word name) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (word_is(name, keywords[i].name)) {
            return &keywords[i];
        }
    }
    return NULL;
}

bool tsplib_has_keywords(scanner input) {
    while (scanner_advance(&input) && !scanner_at_number(&input)) {
        const struct keyword *keyword = find_keyword(scanner_word(&input));
        /* A title above another format's numbers may well start with "Name". */
        if (keyword != NULL && keyword->read != read_name) {
            return true;
        }
        scanner_rest_of_line(&input);
    }
    return false;
}

static hmmeda_status read_entry(parser *self, const struct keyword *keyword) {
    unsigned bit = 1U << (keyword - keywords);
    if ((self->seen & bit) != 0 && keyword->read != read_name) {
        return SCAN_FAIL(self->input, "%s is given twice", keyword->name);
    }
    if (self->file->weights.count > 0 && keyword->read == read_type) {
        return SCAN_FAIL(self->input, "TYPE must come before EDGE_WEIGHT_SECTION");
    }
    self->seen |= bit;
    hmmeda_status status = keyword->section ? begin_section(self, keyword->name) : HMMEDA_OK;
    if (status == HMMEDA_OK) {
        status = keyword->read(self);
    }
    if (status == HMMEDA_OK && keyword->section && scanner_at_number(self->input)) {
        scanner_advance(self->input);
        return SCAN_FAIL(self->input, "%s holds more numbers than DIMENSION %zu allows",
                         keyword->name, self->file->cities);
    }
    return status;
}

static hmmeda_status check_complete(const parser *self) {
    tsplib_file *file = self->file;
    bool by_function = file->metric != NULL && file->metric->distance != NULL;
    if (by_function ? file->points == NULL : file->weights.count == 0) {
        return SCAN_FAIL(self->input, "the file ends without %s",
                         file->metric == NULL ? "an EDGE_WEIGHT_TYPE"
                         : by_function        ? "a NODE_COORD_SECTION"
                                              : "an EDGE_WEIGHT_SECTION");
    }
    /* Without a TYPE, only a full matrix can be asymmetric. */
    bool full = !by_function && self->layout != NULL && self->layout->lower && self->layout->upper;
    if (!self->asymmetric && !full) {
        file->symmetric = true;
    }
    return HMMEDA_OK;
}

hmmeda_status tsplib_read(instance_reading *reading, arena *memory, tsplib_file *file) {
    parser self = {.reading = reading, .input = &reading->input, .memory = memory, .file = file};
    hmmeda_status status = HMMEDA_OK;
    while (status == HMMEDA_OK && scanner_advance(self.input)) {
        if (scanner_at_number(self.input)) {
            return SCAN_FAIL(self.input, "numbers stand outside any section of a TSPLIB file");
        }
        word name = scanner_word(self.input);
        if (word_is(name, "EOF")) {
            break;
        }
        const struct keyword *keyword = find_keyword(name);
        if (keyword != NULL) {
            status = read_entry(&self, keyword);
        } else {
            scanner_rest_of_line(self.input);
        }
    }
    return status == HMMEDA_OK ? check_complete(&self) : status;
}
