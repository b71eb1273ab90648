/* Opening and reading a journal. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "search/journal/journal.h"
#include "support/error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
enum { BUFFER_SIZE = 1 << 16, LOCK_TRIES = 20, LOCK_PAUSE_NANOSECONDS = 10000000 };

static hmmeda_status fail_io(const char *verb, const char *path, hmmeda_error *error) {
    return errno == ENOMEM ? fail_memory(error)
                           : FAIL(error, HMMEDA_ERROR_IO, "cannot %s the journal %s: %s", verb,
                                  path, strerror(errno));
}

static hmmeda_status fail_damaged(const line_reader *reader, hmmeda_error *error) {
    return FAIL(error, HMMEDA_ERROR_JOURNAL,
                "%s:%zu: this line of the journal is damaged; the file was left as it is%s",
                reader->path, reader->line_number,
                reader->line_number > 2 ? ". Delete the line to go on without it" : "");
}

hmmeda_status journal_damaged(const journal *log, hmmeda_error *error) {
    return fail_damaged(&log->reader, error);
}

static hmmeda_status open_reader(line_reader *reader, int flags, hmmeda_error *error) {
    int descriptor = open(reader->path, flags | O_CLOEXEC | O_NONBLOCK, 0666);
    if (descriptor < 0) {
        return fail_io("open", reader->path, error);
    }
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor);
        return FAIL(error, HMMEDA_ERROR_IO, "the journal %s is not a regular file", reader->path);
    }
    reader->file = fdopen(descriptor, "r");
    if (reader->file == NULL) {
        close(descriptor);
        return fail_memory(error);
    }
    return HMMEDA_OK;
}

static void close_reader(line_reader *reader) {
    if (reader->file != NULL) {
        fclose(reader->file);
    }
    free(reader->line);
}

/* The next line that is not blank, without its line end; an empty one at the end of the file. */
static hmmeda_status read_line(line_reader *reader, text_span *line, hmmeda_error *error) {
    *line = (text_span){"", 0};
    while (line->size == 0) {
        ssize_t size = getline(&reader->line, &reader->capacity, reader->file);
        if (size < 0) {
            return feof(reader->file) ? HMMEDA_OK : fail_io("read", reader->path, error);
        }
        reader->line_number++;
        reader->offset += size;
        reader->unended = reader->line[size - 1] != '\n';
        size -= !reader->unended;
        size -= size > 0 && reader->line[size - 1] == '\r';
        *line = (text_span){reader->line, (size_t)size};
    }
    return HMMEDA_OK;
}

/* Looks at the first bytes alone, since another kind of file may have no line end at all. */
static hmmeda_status check_version(line_reader *reader, hmmeda_error *error) {
    static const char expected[] = JOURNAL_MAGIC JOURNAL_VERSION "\t";
    char bytes[sizeof BYTE_ORDER_MARK + sizeof expected] = "";
    ssize_t got = pread(fileno(reader->file), bytes, sizeof bytes - 1, 0);
    size_t mark = strncmp(bytes, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    if (got < 0 || fseeko(reader->file, (off_t)mark, SEEK_SET) != 0) {
        return fail_io("read", reader->path, error);
    }
    reader->offset = (off_t)mark;
    const char *start = bytes + mark;
    size_t size = (size_t)got - mark;
    if (memcmp(start, expected, size < strlen(expected) ? size : strlen(expected)) == 0) {
        return HMMEDA_OK;
    }
    if (strncmp(start, JOURNAL_MAGIC, strlen(JOURNAL_MAGIC)) != 0) {
        return FAIL(
            error, HMMEDA_ERROR_JOURNAL,
            "%s:1: this is not a journal, or its header is damaged; the file was left as it is",
            reader->path);
    }
    char *after = NULL;
    long version = strtol(start + strlen(JOURNAL_MAGIC), &after, 10);
    if (version > 1) {
        return FAIL(error, HMMEDA_ERROR_JOURNAL,
                    "%s is a journal of version %ld, which needs a later release of hmmeda",
                    reader->path, version);
    }
    return FAIL(error, HMMEDA_ERROR_JOURNAL,
                "%s:1: the journal's header is damaged, or its tabs were replaced", reader->path);
}

/* `found` is false if the file is empty or ends within its header. */
static hmmeda_status read_header(line_reader *reader, journal_header *header, bool *found,
                                 hmmeda_error *error) {
    *found = false;
    text_span line;
    hmmeda_status status = check_version(reader, error);
    if (status != HMMEDA_OK || (status = read_line(reader, &line, error)) != HMMEDA_OK) {
        return status;
    }
    /* Lines that end in a carriage return alone must not pass for one torn line. */
    if (line.size == 0 || (reader->unended && memchr(line.start, '\r', line.size) == NULL)) {
        return HMMEDA_OK;
    }
    *found = header_read(line, header);
    return *found ? HMMEDA_OK : fail_damaged(reader, error);
}

hmmeda_status journal_peek_seed(const char *path, uint64_t *seed, hmmeda_error *error) {
    if (access(path, F_OK) != 0) {
        return HMMEDA_OK;
    }
    line_reader reader = {.path = path};
    journal_header header;
    bool found = false;
    hmmeda_status status = open_reader(&reader, O_RDONLY, error);
    if (status == HMMEDA_OK) {
        status = read_header(&reader, &header, &found, error);
    }
    *seed = found ? header.seed : *seed;
    close_reader(&reader);
    return status;
}

static hmmeda_status lock(journal *log, hmmeda_error *error) {
    /* A killed writer's children hold its lock until they have started their programs. */
    for (int tries = 1; flock(fileno(log->reader.file), LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK) {
            return fail_io("lock", log->reader.path, error);
        }
        if (tries == LOCK_TRIES) {
            return FAIL(error, HMMEDA_ERROR_JOURNAL, "the journal %s is in use by another search",
                        log->reader.path);
        }
        nanosleep(&(struct timespec){.tv_nsec = LOCK_PAUSE_NANOSECONDS}, NULL);
    }
    log->owner = getpid();
    return HMMEDA_OK;
}

static hmmeda_status check_same_search(const journal *log, const journal_header *stored,
                                       hmmeda_error *error) {
    const journal_header *ours = &log->header;
    const char *path = log->reader.path;
    if (strcmp(stored->space, ours->space) != 0) {
        return FAIL(error, HMMEDA_ERROR_JOURNAL,
                    "%s is the journal of another space: its items, sizes or constraints differ",
                    path);
    }
    if (stored->maximize != ours->maximize) {
        return FAIL(error, HMMEDA_ERROR_JOURNAL,
                    "%s is the journal of a search in the other direction, to %s", path,
                    stored->maximize ? "maximize" : "minimize");
    }
    if (!span_equal(stored->objective, ours->objective)) {
        return FAIL(error, HMMEDA_ERROR_JOURNAL,
                    "%s is the journal of another objective: its objective-id is %.*s, not %.*s",
                    path, (int)stored->objective.size, stored->objective.start,
                    (int)ours->objective.size, ours->objective.start);
    }
    return HMMEDA_OK;
}

static hmmeda_status take_header(journal *log, hmmeda_error *error) {
    line_reader *reader = &log->reader;
    journal_header stored;
    bool found = false;
    hmmeda_status status = read_header(reader, &stored, &found, error);
    if (!found || (status = check_same_search(log, &stored, error)) != HMMEDA_OK) {
        return status;
    }
    text_span line;
    status = read_line(reader, &line, error);
    if (status != HMMEDA_OK || line.size == 0 ||
        (reader->unended && line.size <= strlen(JOURNAL_COLUMNS))) {
        return status;
    }
    if (!span_equal(line, (text_span){JOURNAL_COLUMNS, strlen(JOURNAL_COLUMNS)})) {
        return fail_damaged(reader, error);
    }
    stored.objective = log->header.objective;
    log->header = stored;
    log->size = reader->offset;
    return HMMEDA_OK;
}

static bool allocate(journal *log, const char *path, const hmmeda_space *space,
                     const char *objective_id) {
    size_t objective_size = quote_text(objective_id, NULL);
    char *objective = ARENA_ARRAY(&log->memory, objective_size, char);
    log->reader.path = arena_copy(&log->memory, path, strlen(path) + 1, 1);
    if (!spelling_init(&log->names, space, &log->memory)) {
        return false;
    }
    log->header.objective = (text_span){objective, quote_text(objective_id, objective)};
    log->spelled = ARENA_ARRAY(&log->memory, log->names.room, char);
    log->buffer_size = BUFFER_SIZE + LINE_OVERHEAD + log->names.room + objective_size;
    log->buffer = ARENA_ARRAY(&log->memory, log->buffer_size, char);
    return !log->memory.failed;
}

hmmeda_status journal_open(const char *path, const hmmeda_space *space, const char *objective_id,
                           journal_header *header, journal **opened, hmmeda_error *error) {
    journal *log = calloc(1, sizeof *log);
    if (log == NULL) {
        return fail_memory(error);
    }
    log->header = *header;
    log->doubtful_from = -1;
    digest_format(space_identity(space), log->header.space);
    hmmeda_status status = allocate(log, path, space, objective_id)
                               ? open_reader(&log->reader, O_RDWR | O_CREAT | O_APPEND, error)
                               : fail_memory(error);
    if (status == HMMEDA_OK) {
        setvbuf(log->reader.file, ARENA_ARRAY(&log->memory, BUFFER_SIZE, char), _IOFBF,
                BUFFER_SIZE);
        status = log->memory.failed ? fail_memory(error) : lock(log, error);
    }
    if (status != HMMEDA_OK || (status = take_header(log, error)) != HMMEDA_OK) {
        journal_close(log);
        return status;
    }
    log->first_row = log->reader;
    *header = log->header;
    *opened = log;
    return HMMEDA_OK;
}

void journal_close(journal *log) {
    if (log == NULL) {
        return;
    }
    /* A forked child shares the lock: it must not release it, nor keep it past its owner. */
    if (log->owner == getpid()) {
        if (log->unsynced) {
            fdatasync(fileno(log->reader.file));
        }
        flock(fileno(log->reader.file), LOCK_UN);
    }
    close_reader(&log->reader);
    arena_release(&log->memory);
    free(log);
}

hmmeda_status journal_read(journal *log, record *row, bool *found, hmmeda_error *error) {
    text_span line;
    hmmeda_status status = read_line(&log->reader, &line, error);
    *found = status == HMMEDA_OK && line.size > 0 && record_read(line, row);
    if (*found) {
        log->size = log->reader.offset;
        log->unended = log->reader.unended;
    } else if (status == HMMEDA_OK && line.size > 0 && !log->reader.unended) {
        return journal_damaged(log, error);
    }
    return status;
}

hmmeda_status journal_rewind(journal *log, hmmeda_error *error) {
    log->reader.offset = log->first_row.offset;
    log->reader.line_number = log->first_row.line_number;
    return fseeko(log->reader.file, log->reader.offset, SEEK_SET) == 0
               ? HMMEDA_OK
               : fail_io("read", log->reader.path, error);
}

bool journal_row_holds(journal *log, const record *row, const solution *shown) {
    char *end = spelling_write(&log->names, shown, log->spelled);
    return span_equal(row->solution, (text_span){log->spelled, (size_t)(end - log->spelled)});
}
