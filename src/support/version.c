#include "hmmeda.h"

const char *hmmeda_version(void) {
    return HMMEDA_VERSION;
}
