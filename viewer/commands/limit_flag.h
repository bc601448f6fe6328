/* --limit, for the commands that print tables. */
#ifndef COMMANDS_LIMIT_FLAG_H
#define COMMANDS_LIMIT_FLAG_H

#include "output/report.h"

/* Fills `int variable`, which starts at -1. */
#define LIMIT_FLAG(variable)                                                                     \
    {                                                                                            \
        "limit", 'n', 0, G_OPTION_ARG_INT, &(variable),                                          \
            "At most N rows; 0 for all (default: a screenful of text, all of CSV and JSON)", "N" \
    }

static inline size_t limit_from_flag(int flag)
{
    return flag < 0 ? LIMIT_DEFAULT : flag == 0 ? LIMIT_NONE : (size_t)flag;
}

#endif
