/* The encoding of a metadata event: a tree of elements with attributes, over a table of strings. */
#ifndef JFRW_ELEMENT_TREE_H
#define JFRW_ELEMENT_TREE_H

#include "buffer.h"

#include <jfr/type.h>

/* All zeros is an empty tree. */
struct jfrw_tree {
    struct jfrw_buffer elements;
    struct jfrw_buffer texts; /* each distinct string, ending in NUL */
    struct jfrw_tree_slot *slots;
    size_t slot_count;
    size_t text_count;
};

/* An element is begin, that many attributes, jfrw_tree_children and that many elements. */
void jfrw_tree_begin(struct jfrw_tree *tree, const char *name, size_t attribute_count);
void jfrw_tree_attribute(struct jfrw_tree *tree, const char *name, const char *text);
void jfrw_tree_number(struct jfrw_tree *tree, const char *name, int64_t number);
void jfrw_tree_children(struct jfrw_tree *tree, size_t count);

/* Appends the event to `out`, and frees the tree. */
void jfrw_tree_finish(struct jfrw_tree *tree, int64_t ticks, struct jfrw_buffer *out);

#endif
