#include "frame/output.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool stat_folder(const char *path, struct stat *info) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(base_name(path) - path), path);
    return stat(folder, info) == 0;
}

/* Files that do not exist yet, such as a new journal, are compared by folder and name. */
static bool same_file(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    if (stat(first, &a) == 0) {
        bool found =
            strcmp(second, "-") == 0 ? fstat(STDIN_FILENO, &b) == 0 : stat(second, &b) == 0;
        return found && S_ISREG(a.st_mode) && same_inode(&a, &b);
    }
    return strcmp(base_name(first), base_name(second)) == 0 && stat_folder(first, &a) &&
           stat_folder(second, &b) && same_inode(&a, &b);
}

static bool is_standard_output(const char *path) {
    struct stat named;
    struct stat standard;
    return strcmp(path, "-") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            same_inode(&named, &standard));
}

static bool is_written_in_place(const char *path) {
    struct stat info;
    return is_standard_output(path) ||
           (stat(path, &info) == 0 && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode));
}

/* Those of the file that it replaces, or a new file's. False if it may not be replaced. */
static bool choose_permissions(const char *path, mode_t *permissions) {
    struct stat info;
    if (stat(path, &info) == 0) {
        *permissions = info.st_mode & 0777;
        errno = EISDIR;
        return !S_ISDIR(info.st_mode) && access(path, W_OK) == 0;
    }
    mode_t mask = umask(0);
    umask(mask);
    *permissions = 0666 & ~mask;
    return errno == ENOENT && *base_name(path) != '\0';
}

static bool open_temporary(output_file *output) {
    mode_t permissions = 0;
    if (!choose_permissions(output->name, &permissions)) {
        return false;
    }
    output->target =
        access(output->name, F_OK) == 0 ? realpath(output->name, NULL) : strdup(output->name);
    char *name = NULL;
    if (output->target == NULL ||
        asprintf(&name, "%.*s.hmmeda-XXXXXX", (int)(base_name(output->target) - output->target),
                 output->target) < 0) {
        return false;
    }
    int descriptor = mkstemp(name);
    if (descriptor < 0) {
        free(name);
        return false;
    }
    output->temporary = name;
    fchmod(descriptor, permissions); /* some file systems have none */
    output->stream = fdopen(descriptor, "w");
    if (output->stream == NULL) {
        close(descriptor);
    }
    return output->stream != NULL;
}

hmmeda_status output_open(const char *path, output_file *output, hmmeda_error *error) {
    *output = (output_file){.name = path};
    if (is_written_in_place(path)) {
        output->stream = is_standard_output(path) ? stdout : fopen(path, "we");
    } else {
        open_temporary(output);
    }
    if (output->stream != NULL) {
        return HMMEDA_OK;
    }
    hmmeda_status status = FILE_FAILURE(error, "write", path);
    output_abandon(output);
    return status;
}

void output_abandon(output_file *output) {
    if (output->stream != NULL && output->stream != stdout) {
        fclose(output->stream);
    }
    if (output->temporary != NULL) {
        unlink(output->temporary);
    }
    free(output->temporary);
    free(output->target);
    *output = (output_file){0};
}

hmmeda_status output_commit(output_file *output, hmmeda_error *error) {
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (written && output->temporary != NULL) {
        written =
            fsync(fileno(output->stream)) == 0 && rename(output->temporary, output->target) == 0;
    }
    hmmeda_status status = written ? HMMEDA_OK : FILE_FAILURE(error, "write", output->name);
    if (written) {
        free(output->temporary);
        output->temporary = NULL;
    }
    output_abandon(output);
    return status;
}

static hmmeda_status check_output(const arguments *args, const given_option *output,
                                  hmmeda_error *error) {
    const char *path = output->value;
    for (const given_option *other = args->given; other < args->given + args->given_count;
         other++) {
        if (other->role != OPTION_PLAIN && strcmp(other->name, output->name) != 0 &&
            same_file(path, other->value)) {
            return FAILURE(error, HMMEDA_ERROR_ARGUMENT, "--%s %s would overwrite the file of --%s",
                           output->name, path, other->name);
        }
    }
    if (is_written_in_place(path)) {
        return HMMEDA_OK; /* opening a pipe would wait for its reader */
    }
    output_file trial;
    hmmeda_status status = output_open(path, &trial, error);
    output_abandon(&trial);
    return status;
}

hmmeda_status output_spare(const arguments *args, const char *input, hmmeda_error *error) {
    for (const given_option *each = args->given; each < args->given + args->given_count; each++) {
        if (each->role == OPTION_OUTPUT_FILE && same_file(each->value, input)) {
            return FAILURE(error, HMMEDA_ERROR_ARGUMENT, "--%s %s would overwrite the input %s",
                           each->name, each->value, input);
        }
    }
    return HMMEDA_OK;
}

hmmeda_status output_check_all(const arguments *args, hmmeda_error *error) {
    hmmeda_status status = HMMEDA_OK;
    for (size_t i = 0; status == HMMEDA_OK && i < args->operand_count; i++) {
        status = output_spare(args, args->operands[i], error);
    }
    for (size_t i = 0; status == HMMEDA_OK && i < args->given_count; i++) {
        if (args->given[i].role == OPTION_OUTPUT_FILE) {
            status = check_output(args, &args->given[i], error);
        }
    }
    return status;
}
