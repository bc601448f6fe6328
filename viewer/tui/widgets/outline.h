/* A call tree as rows that open and close. Only a fork indents, so deep stacks stay readable. */
#ifndef TUI_OUTLINE_H
#define TUI_OUTLINE_H

#include "analysis/tree.h"
#include "tui/widgets/list.h"

/* All zeros is a valid start. Clear it before drawing it with another tree. */
struct outline {
    struct list list;
    bool *open;   /* for each node */
    GArray *rows; /* NULL when `open` has changed */
};

/* Opens what hides `*cursor`, and moves that off the root, which has no row. */
void outline_draw(struct outline *outline, struct rect area, const struct tree *tree,
                  uint32_t *cursor);

/* Moves, opens and closes. Returns whether `action` did any of these. */
bool outline_handle(struct outline *outline, const struct tree *tree, uint32_t *cursor,
                    enum action action);
enum action outline_mouse(struct outline *outline, uint32_t *cursor, struct input input);

void outline_clear(struct outline *outline);

#endif
