/* Parses a command's flags, its own and the shared ones, and reports errors in one way. */
#ifndef COMMANDS_COMMAND_LINE_H
#define COMMANDS_COMMAND_LINE_H

#include "commands/commands.h"

#include <glib.h>
#include <stdbool.h>

struct usage {
    const char *operands;      /* "NAME FILE..." */
    const char *summary;       /* above the flags in --help */
    const char *details;       /* below them, or NULL */
    const GOptionEntry *flags; /* the command's own, or NULL */
    /* The values of --format, the default first, ending in NULL. NULL: no such flag. */
    const char *const *formats;
    bool selects;     /* takes --from, --to, --thread and --grep */
    int min_operands; /* fewer is an error */
};

typedef struct command_line {
    char **operands; /* ends in NULL; includes all that follows "--" */
    int operand_count;
    int format;                      /* an index into usage.formats */
    char *from, *to, *thread, *grep; /* as typed, or NULL */
} CommandLine;

/* Returns false after printing what is wrong: return STATUS_USAGE then. --help prints and exits.
 * Declare the result as `g_auto(CommandLine) line = {0};`. */
bool command_line_parse(struct command_line *line, const struct usage *usage, int argc,
                        char **argv);
void command_line_clear(struct command_line *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandLine, command_line_clear)

/* Prints "jfrtui: MESSAGE" on standard error, made safe for a terminal, and returns `status`. */
int command_error(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints "unknown WHAT 'NAME'" with the nearest of `names` (which ends in NULL), or with all of
 * them if they are few and none is near. Returns STATUS_USAGE. */
int command_unknown(const char *what, const char *name, const char *const *names);

/* The likeliest meaning of a misspelt name, or NULL if none is near. */
const char *nearest_name(const char *name, const char *const *names);

#endif
