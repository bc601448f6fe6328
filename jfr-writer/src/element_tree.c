#include "element_tree.h"

#include <jfr/format.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct jfrw_tree_slot {
    size_t offset; /* in texts */
    size_t number; /* the string's index plus one; 0 in a free slot */
};

static struct jfrw_tree_slot *slot_of(const struct jfrw_tree *tree, const char *text)
{
    for (size_t at = XXH64(text, strlen(text), 0);; at++) {
        struct jfrw_tree_slot *slot = &tree->slots[at & (tree->slot_count - 1)];
        if (!slot->number || strcmp((const char *)tree->texts.data + slot->offset, text) == 0)
            return slot;
    }
}

static bool grow_slots(struct jfrw_tree *tree)
{
    struct jfrw_tree_slot *old = tree->slots;
    size_t old_count = tree->slot_count;
    size_t count = old ? 4 * old_count : 64;
    struct jfrw_tree_slot *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    tree->slots = slots;
    tree->slot_count = count;
    for (size_t i = 0; old && i < old_count; i++)
        if (old[i].number)
            *slot_of(tree, (const char *)tree->texts.data + old[i].offset) = old[i];
    free(old);
    return true;
}

static void append_text(struct jfrw_tree *tree, const char *text)
{
    size_t size = strlen(text) + 1;
    if ((2 * tree->text_count >= tree->slot_count && !grow_slots(tree)) ||
        !jfrw_buffer_reserve(&tree->texts, size)) {
        tree->elements.failed = true;
        return;
    }
    struct jfrw_tree_slot *slot = slot_of(tree, text);
    if (!slot->number) {
        *slot = (struct jfrw_tree_slot){tree->texts.size, ++tree->text_count};
        jfrw_buffer_append(&tree->texts, text, size);
    }
    jfrw_buffer_append_varint(&tree->elements, slot->number - 1);
}

void jfrw_tree_begin(struct jfrw_tree *tree, const char *name, size_t attribute_count)
{
    append_text(tree, name);
    jfrw_buffer_append_varint(&tree->elements, attribute_count);
}

void jfrw_tree_attribute(struct jfrw_tree *tree, const char *name, const char *text)
{
    append_text(tree, name);
    append_text(tree, text);
}

void jfrw_tree_number(struct jfrw_tree *tree, const char *name, int64_t number)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, number);
    jfrw_tree_attribute(tree, name, text);
}

void jfrw_tree_children(struct jfrw_tree *tree, size_t count)
{
    jfrw_buffer_append_varint(&tree->elements, count);
}

void jfrw_tree_finish(struct jfrw_tree *tree, int64_t ticks, struct jfrw_buffer *out)
{
    struct jfrw_buffer content = {0};
    jfrw_buffer_append_varint(&content, tree->text_count);
    for (size_t at = 0; at < tree->texts.size;) {
        size_t length = strlen((const char *)tree->texts.data + at);
        jfrw_buffer_append_varint(&content, JFR_TAG_UTF8);
        jfrw_buffer_append_varint(&content, length);
        jfrw_buffer_append(&content, tree->texts.data + at, length);
        at += length + 1;
    }
    jfrw_buffer_take(&content, &tree->elements);
    jfrw_buffer_free(&tree->texts);
    free(tree->slots);

    /* JDK 17 and later keep the previous chunk's metadata if the id is the same. With a hash that
     * is right whichever chunks end up side by side. */
    uint64_t id = content.data ? XXH64(content.data, content.size, 0) >> 1 : 0;
    jfrw_buffer_begin_event(out, JFR_METADATA_ID,
                            jfrw_varint_bytes(ticks) + 1 + jfrw_varint_bytes(id) + content.size);
    jfrw_buffer_append_varint(out, ticks);
    jfrw_buffer_append_varint(out, 0); /* duration */
    jfrw_buffer_append_varint(out, id);
    jfrw_buffer_take(out, &content);
}
