#include "frame/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BLOCK = 1 << 16, MOST_GROWTH = 16, MOST_GIB = 2 };

typedef struct decoder {
    iconv_t converter;
    const char *encoding;
    size_t capacity; /* of the text */
    char block[BLOCK];
    size_t held; /* bytes in the block: a character may straddle two reads */
} decoder;

static hmmeda_status refuse_bytes(const decoder *self, const text_file *text, hmmeda_error *error) {
    size_t line = 1;
    for (size_t i = 0; i < text->size && text->bytes[i] != '\0'; i++) {
        line += text->bytes[i] == '\n';
    }
    return FAILURE(error, HMMEDA_ERROR_FORMAT,
                   "%s:%zu: not %s text: save it as UTF-8, or name its encoding, as in "
                   "--encoding CP1252 or --encoding UTF-16",
                   text->name, line, self->encoding);
}

static hmmeda_status check_size(const text_file *text, uint64_t size, hmmeda_error *error) {
    if (size <= (uint64_t)MOST_GIB << 30) {
        return HMMEDA_OK;
    }
    return FAILURE(error, HMMEDA_ERROR_LIMIT, "%s is larger than the limit of %d GiB", text->name,
                   MOST_GIB);
}

static hmmeda_status decode_block(decoder *self, text_file *text, hmmeda_error *error) {
    size_t needed = text->size + MOST_GROWTH * self->held + 1;
    if (needed > self->capacity) {
        self->capacity = needed + text->size / 4;
        char *bytes = realloc(text->bytes, self->capacity);
        if (bytes == NULL) {
            return NO_MEMORY(error);
        }
        text->bytes = bytes;
    }
    char *in = self->block;
    char *start = text->bytes + text->size;
    char *out = start;
    size_t room = MOST_GROWTH * self->held;
    bool valid =
        iconv(self->converter, &in, &self->held, &out, &room) != (size_t)-1 || errno == EINVAL;
    memmove(self->block, in, self->held);
    *out = '\0';
    text->size += (size_t)(out - start);
    return valid && start + strlen(start) == out ? HMMEDA_OK : refuse_bytes(self, text, error);
}

static hmmeda_status decode_stream(decoder *self, FILE *stream, text_file *text,
                                   hmmeda_error *error) {
    struct stat info = {0};
    fstat(fileno(stream), &info);
    hmmeda_status status = check_size(text, (uint64_t)info.st_size, error);
    for (bool more = true; status == HMMEDA_OK && more; more = !feof(stream)) {
        self->held += fread(self->block + self->held, 1, BLOCK - self->held, stream);
        status = ferror(stream) ? FILE_FAILURE(error, "read", text->name)
                                : decode_block(self, text, error);
        status = status == HMMEDA_OK ? check_size(text, text->size, error) : status;
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    if (strncmp(text->bytes, "\xef\xbb\xbf", 3) == 0) {
        text->size -= 3;
        memmove(text->bytes, text->bytes + 3, text->size + 1);
    }
    return self->held == 0 ? HMMEDA_OK : refuse_bytes(self, text, error);
}

hmmeda_status text_read(const arguments *args, const char *path, text_file *text,
                        hmmeda_error *error) {
    bool piped = strcmp(path, "-") == 0;
    *text = (text_file){.name = piped ? "standard input" : path};
    const char *encoding = arguments_text(args, "encoding");
    decoder self = {.encoding = encoding != NULL ? encoding : "UTF-8"};
    self.converter = iconv_open("UTF-8", self.encoding);
    if ((intptr_t)self.converter == -1) {
        return errno == EINVAL ? BAD_USAGE(error, "unknown encoding \"%s\": `iconv -l` lists them",
                                           self.encoding)
                               : FILE_FAILURE(error, "decode", text->name);
    }
    FILE *stream = piped ? stdin : fopen(path, "rbe");
    hmmeda_status status = stream != NULL ? decode_stream(&self, stream, text, error)
                                          : FILE_FAILURE(error, "read", path);
    if (stream != NULL && !piped) {
        fclose(stream);
    }
    iconv_close(self.converter);
    if (status != HMMEDA_OK) {
        text_free(text);
    }
    return status;
}

void text_free(text_file *text) {
    free(text->bytes);
    text->bytes = NULL;
}

char *text_next_line(text_file *text) {
    while (text->offset < text->size) {
        char *line = text->bytes + text->offset;
        size_t length = strcspn(line, "\r\n");
        text->offset += length + 1 + (line[length] == '\r' && line[length + 1] == '\n');
        text->line++;
        line[length] = '\0';
        if (strspn(line, " \t") < length) {
            return line;
        }
    }
    return NULL;
}
