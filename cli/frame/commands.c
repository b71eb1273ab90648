#include "frame/command.h"

extern const command solve_command, score_command, compare_command, select_command, run_command;

static const command *const commands[] = {
    &solve_command, &score_command, &select_command, &compare_command, &run_command,
};

const command *command_at(size_t index) {
    return index < sizeof commands / sizeof commands[0] ? commands[index] : NULL;
}
