/* --from, --to, --thread and --grep for the commands that deal in raw events. */
#ifndef COMMANDS_RAW_SELECTION_H
#define COMMANDS_RAW_SELECTION_H

#include "analysis/selection.h"
#include "commands/command_line.h"
#include "reader/recording.h"

struct raw_selection;

/* Returns NULL after printing what is wrong with the flags. `line` must outlive the result. */
struct raw_selection *raw_selection_new(struct recording *recording,
                                        const struct command_line *line);
void raw_selection_free(struct raw_selection *selection);

/* A scan worker's own matcher; NULL if every event is selected. */
struct matcher *raw_selection_matcher(const struct raw_selection *selection, size_t worker);

#endif
