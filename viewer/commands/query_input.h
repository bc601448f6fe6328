/* Opens a recording for analysis, under the selection that the command line gives. */
#ifndef COMMANDS_QUERY_INPUT_H
#define COMMANDS_QUERY_INPUT_H

#include "analysis/model.h"
#include "commands/command_line.h"

/* A command's --app, which fills `char *variable`. */
#define APP_FLAG(variable)                                                                       \
    {                                                                                            \
        "app", 0, 0, G_OPTION_ARG_FILENAME, &(variable),                                         \
            "Your own classes start with this (default: the main class's package)", "PREFIX,..." \
    }

/* Returns STATUS_DONE, or another status after printing the cause. The selection borrows from
 * `line`. `app_prefix` may be NULL. */
int query_open(struct query *query, char *const *paths, bool follow,
               const struct command_line *line, const char *app_prefix);

/* Focuses on the event type with this name, or this last part of its name. Returns STATUS_USAGE
 * after suggesting the nearest. */
int query_focus_on_type(struct query *query, const char *name);
/* The same where a view may have been meant, so that the suggestion may be one. */
int query_focus_on_name(struct query *query, const char *name);

/* Frees the model and returns input_close() of its recording. */
int query_close(struct query *query, int status);

#endif
