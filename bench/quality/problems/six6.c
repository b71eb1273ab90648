/* How strongly the transcription factor SIX6 binds each DNA 8-mer (Barrera et al. 2016). */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "makers.h"

enum { LENGTH = 8, WORDS = 1 << (2 * LENGTH) };

static double binding(const int32_t *symbols, size_t length, void *user) {
    size_t word = 0;
    for (size_t i = 0; i < length; i++) {
        word = 4 * word + symbols[i];
    }
    return ((const double *)user)[word];
}

static size_t word_number(const char *bases) {
    static const char alphabet[] = "ACGT";
    size_t word = 0;
    for (int i = 0; i < LENGTH; i++) {
        word = 4 * word + (strchr(alphabet, bases[i]) - alphabet);
    }
    return word;
}

void make_six6(benchmark *self, recipe *from) {
    (void)from;
    double *scores = allocate(WORDS * sizeof *scores);
    FILE *file = open_data("sequences/SIX6_REF_R1_8mers.txt");
    char line[256];
    while (fgets(line, sizeof line, file)) {
        char word[LENGTH + 1];
        char complement[LENGTH + 1];
        char text[32];
        if (sscanf(line, "%8[ACGT] %8[ACGT] %31s", word, complement, text) == 3) {
            double score = strtod(text, NULL);
            scores[word_number(word)] = scores[word_number(complement)] = score;
            self->optimum = fmax(self->optimum, score);
        }
    }
    fclose(file);
    use_sequences(self, 4, LENGTH, LENGTH);
    self->objective = binding;
    self->user = scores;
    self->maximize = true;
}
