/* Call trees, for flame graphs and trees of callers. */
#ifndef ANALYSIS_TREE_H
#define ANALYSIS_TREE_H

#include "analysis/stack.h"
#include "analysis/table.h"

/* Nodes name each other by index, so that no walk needs recursion: stacks reach 50,000 frames.
 * Node 0 is the root, so 0 also means "none". A parent comes before its children in the array. */
struct tree_node {
    const char *name; /* "com.shop.Order.parse", with ":31" if lines were asked for; the model's */
    const char *type; /* as in struct stack_line: the one with most weight */
    enum code_owner owner;
    uint32_t parent, first_child, next_sibling; /* the heaviest child comes first */
    uint32_t depth;
    int64_t total, self;
};

struct tree {
    struct tree_node *nodes;
    uint32_t node_count;
    enum column_kind unit; /* of total and self: COLUMN_COUNT, COLUMN_DURATION or COLUMN_BYTES */
    struct focus focus;    /* what it was built from */
    GArray *leaves;        /* for tree_node_focus() */
};

struct tree_options {
    bool callers;        /* the root's children are the innermost frames */
    bool lines;          /* tell a method's lines apart */
    bool fold_libraries; /* of each run of frames that are not the user's, keep the outermost */
};

/* The stacks of the query's focus. Without one, of the samples of running threads, or else of the
 * first of tree_event_types(). */
struct tree *tree_build(const struct query *query, struct tree_options options);
void tree_free(struct tree *tree);

/* The next node, depth first, that weighs at least `least`; 0 at the end. */
uint32_t tree_next_heavy(const struct tree *tree, uint32_t node, double least);

static inline uint32_t tree_next(const struct tree *tree, uint32_t node)
{
    return tree_next_heavy(tree, node, 0);
}

/* The events whose stacks pass through a node. */
struct focus tree_node_focus(struct model *model, const struct tree *tree, uint32_t node);

/* The names of the event types that have stacks and events, samples first. The names last as
 * long as the model; release the array with g_ptr_array_unref(). */
GPtrArray *tree_event_types(struct model *model, struct progress *progress);

#endif
