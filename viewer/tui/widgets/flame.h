/* A call tree as a flame graph that hangs from its root, coloured by the kind of frame. */
#ifndef TUI_FLAME_H
#define TUI_FLAME_H

#include "analysis/tree.h"
#include "tui/widgets/list.h"

/* All zeros is a valid start. Nodes are those of the tree that it is drawn with. */
struct flame {
    uint32_t zoom; /* the node that fills the width */
    uint32_t top;  /* the depth on the first line */
    struct rect area;
    GArray *boxes; /* as last drawn */
};

/* Zooms out if `cursor` is outside the zoomed node, and in if it would be too narrow to see. */
void flame_draw(struct flame *flame, struct rect area, const struct tree *tree, uint32_t cursor,
                const char *search);
void flame_draw_legend(struct pen pen, const struct flame *flame, const struct tree *tree);

/* Moves and zooms. Returns whether `action` did either. */
bool flame_handle(struct flame *flame, const struct tree *tree, uint32_t *cursor,
                  enum action action);
enum action flame_mouse(struct flame *flame, const struct tree *tree, uint32_t *cursor,
                        struct input input);

void flame_clear(struct flame *flame);

#endif
