/* An objective for `hmmeda run` that costs next to nothing: of its arguments if it has any, else of
 * each line of its input. */
#include <stdio.h>

static unsigned weigh(unsigned sum, const char *text) {
    for (; *text != '\0'; text++) {
        sum = (sum * 3 + (unsigned char)*text) & 0xfffff;
    }
    return sum;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        unsigned sum = 0;
        for (int i = 1; i < argc; i++) {
            sum = weigh(sum, argv[i]);
        }
        printf("%u\n", sum);
        return 0;
    }
    for (char line[4096]; fgets(line, sizeof line, stdin) != NULL; fflush(stdout)) {
        printf("%u\n", weigh(0, line));
    }
    return 0;
}
