#include "tui/widgets/outline.h"

#include "output/fit.h"
#include "tui/widgets/chart.h"

enum { INDENT = 2, SHARE_WIDTH = 6, BAR_WIDTH = 10, WIDTH_FOR_BARS = 100 };

struct outline_row {
    uint32_t node;
    int level;
};

/* A branch has a sign and can be closed. Any other node goes on from the row above. */
static bool is_branch(const struct tree *tree, uint32_t node)
{
    const struct tree_node *self = &tree->nodes[node];
    return !self->parent || self->next_sibling || tree->nodes[self->parent].first_child != node;
}

static const struct outline_row *row_at(const struct outline *outline, size_t index)
{
    return &g_array_index(outline->rows, struct outline_row, index);
}

static void list_rows(struct outline *outline, const struct tree *tree)
{
    const struct tree_node *nodes = tree->nodes;
    outline->rows = g_array_new(false, false, sizeof(struct outline_row));
    int level = 0;
    for (uint32_t node = nodes[0].first_child; node;) {
        bool branch = is_branch(tree, node);
        struct outline_row row = {node, level + branch};
        g_array_append_val(outline->rows, row);
        if (nodes[node].first_child && (!branch || outline->open[node])) {
            level += branch;
            node = nodes[node].first_child;
            continue;
        }
        while (node && !nodes[node].next_sibling) {
            node = nodes[node].parent;
            level -= is_branch(tree, node);
        }
        node = nodes[node].next_sibling;
    }
}

static void set_open(struct outline *outline, uint32_t node, bool open)
{
    if (outline->open[node] != open)
        g_clear_pointer(&outline->rows, g_array_unref);
    outline->open[node] = open;
}

static void reveal(struct outline *outline, const struct tree *tree, uint32_t cursor)
{
    if (!outline->open) {
        outline->open = g_new0(bool, tree->node_count);
        for (uint32_t node = 0; node < tree->node_count; node++)
            outline->open[node] = tree->nodes[node].total > tree->nodes[0].total / 2;
    }
    for (uint32_t node = tree->nodes[cursor].parent; node; node = tree->nodes[node].parent)
        set_open(outline, node, true);
    if (!outline->rows)
        list_rows(outline, tree);
    for (size_t i = 0; i < outline->rows->len; i++)
        if (row_at(outline, i)->node == cursor)
            outline->list.cursor = i;
}

static void draw_row(const struct outline *outline, const struct tree *tree, size_t index,
                     int total_width, int hidden_levels)
{
    const struct outline_row *row = row_at(outline, index);
    const struct tree_node *node = &tree->nodes[row->node];
    double share = (double)node->total / (double)MAX(tree->nodes[0].total, 1);
    g_autofree char *total = quantity_text(tree->unit, (double)node->total);
    g_autofree char *percent = quantity_text(COLUMN_SHARE, share);

    struct pen pen = list_pen(&outline->list, index);
    struct pen field = pen_take(&pen, total_width);
    pen_right(&field, STYLE_PLAIN, total);
    field = pen_take(&pen, SHARE_WIDTH + 1);
    pen_right(&field, STYLE_FAINT, percent);
    pen_skip(&pen, 1);
    if (outline->list.area.width >= WIDTH_FOR_BARS)
        chart_draw_bar(pen_take(&pen, BAR_WIDTH), share, STYLE_BLUE);
    pen_skip(&pen, 1 + MAX(row->level - 1 - hidden_levels, 0) * INDENT);

    enum glyph sign = !node->first_child         ? GLYPH_DOT
                      : outline->open[row->node] ? GLYPH_OPEN
                                                 : GLYPH_CLOSED;
    pen_printf(&pen, STYLE_KEY, "%s ", is_branch(tree, row->node) ? theme_glyph(sign) : " ");
    pen_code(&pen, node->owner == OWNER_APP ? STYLE_OWN_CODE : STYLE_PLAIN, node->name);
}

void outline_draw(struct outline *outline, struct rect area, const struct tree *tree,
                  uint32_t *cursor)
{
    if (!*cursor)
        *cursor = tree->nodes[0].first_child;
    reveal(outline, tree, *cursor);
    struct list *list = &outline->list;
    list_place(list, area, outline->rows->len);
    if (list->count == 0)
        return;
    g_autofree char *widest = quantity_text(tree->unit, (double)tree->nodes[0].total);
    int total_width = fit_width(widest) + (tree->unit == COLUMN_COUNT ? 0 : 2);
    /* The rows shift left once the cursor is so deep that its name would have no room. */
    int hidden_levels = MAX(row_at(outline, list->cursor)->level - area.width / 3 / INDENT, 0);
    for (size_t i = list->top; i < list_end(list); i++)
        draw_row(outline, tree, i, total_width, hidden_levels);
    list_mark_cursor(list);
}

static void take_cursor(const struct outline *outline, uint32_t *cursor)
{
    if (outline->list.cursor < outline->rows->len)
        *cursor = row_at(outline, outline->list.cursor)->node;
}

bool outline_handle(struct outline *outline, const struct tree *tree, uint32_t *cursor,
                    enum action action)
{
    if (!outline->rows || !*cursor)
        return false;
    bool can_open = is_branch(tree, *cursor) && tree->nodes[*cursor].first_child;
    bool closed = can_open && !outline->open[*cursor];
    if (closed && (action == ACTION_RIGHT || action == ACTION_OPEN)) {
        set_open(outline, *cursor, true);
    } else if (action == ACTION_RIGHT) {
        if (tree->nodes[*cursor].first_child)
            *cursor = tree->nodes[*cursor].first_child;
    } else if (action == ACTION_LEFT && can_open && !closed) {
        set_open(outline, *cursor, false);
    } else if (action == ACTION_LEFT) {
        while (tree->nodes[*cursor].parent &&
               !is_branch(tree, *cursor = tree->nodes[*cursor].parent))
            continue;
    } else if (list_move(&outline->list, action)) {
        take_cursor(outline, cursor);
    } else {
        return false;
    }
    return true;
}

enum action outline_mouse(struct outline *outline, uint32_t *cursor, struct input input)
{
    if (!outline->rows)
        return ACTION_NONE;
    enum action action = list_mouse(&outline->list, input);
    take_cursor(outline, cursor);
    return action == ACTION_OPEN && outline->open[*cursor] ? ACTION_LEFT : action;
}

void outline_clear(struct outline *outline)
{
    g_clear_pointer(&outline->open, g_free);
    g_clear_pointer(&outline->rows, g_array_unref);
}
