/* What a journal knows a command by. */
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/program.h"

#define SCRIPTS "*.@(py|sh|bash|zsh|pl|rb|[rR]|jl|js|mjs|ts|lua|awk|tcl|php|m|jar|java|go)"
#define INTERPRETERS                                                                               \
    "?(*/)@(?(ba|da|k|z)sh|python*|pypy*|perl*|ruby*|node|Rscript|julia|lua*|?(g|m)awk)"

static void absorb(char identity[HMMEDA_DIGEST_SIZE], const void *bytes, size_t size) {
    char both[2 * HMMEDA_DIGEST_SIZE];
    memcpy(both, identity, HMMEDA_DIGEST_SIZE);
    hmmeda_digest(bytes, size, both + HMMEDA_DIGEST_SIZE);
    hmmeda_digest(both, sizeof both, identity);
}

static hmmeda_status absorb_file(char identity[HMMEDA_DIGEST_SIZE], const char *path,
                                 hmmeda_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return FILE_FAILURE(error, "read", path);
    }
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    void *bytes = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    hmmeda_status status = bytes != MAP_FAILED ? HMMEDA_OK : FILE_FAILURE(error, "read", path);
    if (status == HMMEDA_OK && size > 0) {
        absorb(identity, bytes, size);
        munmap(bytes, size);
    }
    close(descriptor);
    return status;
}

/* The first argument that is plainly code. Any other file may be one that the command writes. */
static const char *find_script(char *const *words) {
    bool interpreted = fnmatch(INTERPRETERS, words[0], FNM_EXTMATCH) == 0;
    for (char *const *word = words + 1; *word != NULL; word++) {
        struct stat status;
        if (stat(*word, &status) == 0 && S_ISREG(status.st_mode) &&
            (interpreted || (status.st_mode & S_IXUSR) != 0 ||
             fnmatch(SCRIPTS, *word, FNM_EXTMATCH) == 0)) {
            return *word;
        }
        interpreted =
            (interpreted && (*word)[0] == '-') || fnmatch(INTERPRETERS, *word, FNM_EXTMATCH) == 0;
    }
    return NULL;
}

hmmeda_status program_identify(const program *user, const char *value_regex,
                               char identity[HMMEDA_DIGEST_SIZE], hmmeda_error *error) {
    hmmeda_digest(user->separator, strlen(user->separator), identity);
    absorb(identity, value_regex, value_regex != NULL ? strlen(value_regex) : 0);
    for (char *const *word = user->words; *word != NULL; word++) {
        absorb(identity, *word, strlen(*word));
    }
    hmmeda_status status = absorb_file(identity, user->path, error);
    const char *script = find_script(user->words);
    return status == HMMEDA_OK && script != NULL ? absorb_file(identity, script, error) : status;
}
