/* Appending to a journal. */
#include <errno.h>
#include <unistd.h>

#include "search/journal/journal.h"
#include "support/clock.h"
#include "support/error.h"

/* Every flush outlives the process. This often, one is also made to outlive the machine. */
static const double SYNC_SECONDS = 1;

static void cut_to(journal *log, off_t size) {
    if (ftruncate(fileno(log->reader.file), size) == 0) {
        log->size = size;
    } else if (log->write_error == 0) {
        log->write_error = errno;
    }
}

static void write_buffer(journal *log) {
    size_t written = 0;
    while (written < log->buffered && log->write_error == 0) {
        ssize_t count =
            write(fileno(log->reader.file), log->buffer + written, log->buffered - written);
        if (count >= 0) {
            written += (size_t)count;
        } else if (errno != EINTR) {
            log->write_error = errno;
            const char *last = memrchr(log->buffer, '\n', written);
            cut_to(log, log->size + (last != NULL ? last + 1 - log->buffer : 0));
        }
    }
    log->size += log->write_error == 0 ? (off_t)written : 0;
    log->unsynced |= written > 0;
    log->buffered = 0;
}

void journal_begin_writing(journal *log) {
    if (log->reader.offset > log->size) {
        cut_to(log, log->size);
    }
    if (log->size == 0) {
        log->buffered = (size_t)(header_write(log->buffer, &log->header) - log->buffer);
    } else if (log->unended) {
        log->buffer[log->buffered++] = '\n';
    }
    log->synced_at = clock_seconds();
}

void journal_append(journal *log, const record *row, const solution *shown) {
    if (log->buffer_size - log->buffered < LINE_OVERHEAD + log->names.room) {
        write_buffer(log);
    }
    char *line = log->buffer + log->buffered;
    char *end = record_write_opening(line, row);
    if (shown != NULL) {
        end = spelling_write(&log->names, shown, end);
    }
    log->buffered = (size_t)(line_seal(line, end) - log->buffer);
}

hmmeda_status journal_flush(journal *log, hmmeda_error *error) {
    write_buffer(log);
    if (log->unsynced && log->write_error == 0 &&
        clock_seconds() - log->synced_at >= SYNC_SECONDS) {
        /* EINVAL: this file system has nothing to sync. */
        if (fdatasync(fileno(log->reader.file)) != 0 && errno != EINVAL && errno != EINTR) {
            log->write_error = errno;
        }
        log->unsynced = false;
        log->synced_at = clock_seconds();
    }
    if (log->write_error != 0) {
        return FAIL(error, HMMEDA_ERROR_IO, "cannot write the journal %s: %s", log->reader.path,
                    strerror(log->write_error));
    }
    return HMMEDA_OK;
}

void journal_retract(journal *log) {
    if (log->doubtful_from >= 0 && log->doubtful_from < log->size && log->owner == getpid()) {
        cut_to(log, log->doubtful_from);
    }
}
