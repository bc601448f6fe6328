/* A stack for a person to read, with its recursion folded. */
#ifndef ANALYSIS_STACK_H
#define ANALYSIS_STACK_H

#include "analysis/table.h"

enum code_owner { OWNER_JDK, OWNER_LIBRARY, OWNER_APP, OWNER_MACHINE /* not Java */ };

struct stack_line {
    char *name;       /* "com.shop.Order.parse:31" */
    const char *type; /* "Interpreted", "JIT compiled", "Inlined", "Native", "C++"; or "" */
    enum code_owner owner;
    uint32_t cycle_length; /* on the first line of a recursion: the lines in one round */
    uint32_t repeats;      /* ... and the number of rounds. Both are 0 elsewhere */
};

/* struct stack_line, innermost first; release with g_array_unref(). Leaves out the constructors
 * of `thrown_class`, which may be 0. A stack that its producer cut ends in a line that says so. */
GArray *stack_lines(struct model *model, uint32_t stack, uint32_t thrown_class);

/* The recursion with the most frames, as "Parser.expr x 2,490" or "(expr > term) x 2,490"; NULL
 * without one. The caller frees it. */
char *stack_recursion(struct model *model, uint32_t stack);

/* Adds a row's stack to a report, as a table. */
void stack_add_table(struct model *model, struct report *report, const struct row *row,
                     const char *title);

#endif
