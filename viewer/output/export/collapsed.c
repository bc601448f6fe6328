#include "output/export/collapsed.h"

#include "analysis/tree.h"
#include "reader/safe_text.h"

#include <inttypes.h>

void export_collapsed(FILE *out, const struct query *query)
{
    struct tree *tree = tree_build(query, (struct tree_options){0});
    const struct tree_node *nodes = tree->nodes;
    g_autoptr(GString) path = g_string_new(NULL);
    /* Where each node's name ends in `path`, while the walk is at or below it. */
    g_autofree size_t *ends = g_new0(size_t, tree->node_count);
    if (nodes[0].self > 0)
        fprintf(out, "[no stack] %" PRId64 "\n", nodes[0].self);
    for (uint32_t node = nodes[0].first_child; node; node = tree_next(tree, node)) {
        g_string_truncate(path, ends[nodes[node].parent]);
        if (nodes[node].parent)
            g_string_append_c(path, ';');
        size_t start = path->len;
        safe_text_append(path, nodes[node].name, -1);
        g_strdelimit(path->str + start, ";", ':');
        ends[node] = path->len;
        if (nodes[node].self > 0)
            fprintf(out, "%s %" PRId64 "\n", path->str, nodes[node].self);
    }
    tree_free(tree);
}
