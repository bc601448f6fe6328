#include "tui/widgets/flame.h"

#include "output/fit.h"

#include <math.h>

enum { LINES_BELOW_CURSOR = 3, WHEEL_LINES = 3 };

struct box {
    uint32_t node;
    double start; /* in columns; rounded only when drawn, so that errors do not add up */
    int x, width;
};

static const struct kind {
    const char *type, *legend;
    enum style style;
} kinds[] = {
    {"JIT compiled", "compiled", STYLE_BOX_COMPILED},
    {"C1 compiled", "C1", STYLE_BOX_COMPILED},
    {"Inlined", "inlined", STYLE_BOX_INLINED},
    {"Interpreted", "interpreted", STYLE_BOX_INTERPRETED},
    {"Native", "native", STYLE_BOX_NATIVE},
    {"C++", "C++", STYLE_BOX_MACHINE},
    {"Kernel", "kernel", STYLE_BOX_MACHINE},
};

static const struct kind *kind_of(const struct tree_node *node)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_strcmp0(node->type, kinds[i].type) == 0)
            return &kinds[i];
    return NULL;
}

static bool descends_from(const struct tree *tree, uint32_t node, uint32_t ancestor)
{
    while (node > ancestor)
        node = tree->nodes[node].parent;
    return node == ancestor;
}

static const struct box *box_at(const struct flame *flame, guint index)
{
    return &g_array_index(flame->boxes, struct box, index);
}

/* Boxes come out line by line, left to right: the zoomed node's ancestors aside, each follows its
 * parent in a breadth-first walk. */
static void lay_out(struct flame *flame, const struct tree *tree, uint32_t last_depth)
{
    const struct tree_node *nodes = tree->nodes;
    int width = flame->area.width;
    guint zoom_depth = nodes[flame->zoom].depth - nodes[0].depth;
    g_array_set_size(flame->boxes, zoom_depth + 1);
    for (uint32_t node = flame->zoom, i = zoom_depth + 1; i-- > 0; node = nodes[node].parent)
        g_array_index(flame->boxes, struct box, i) = (struct box){node, 0, 0, width};

    double scale = width / fmax((double)nodes[flame->zoom].total, 1);
    for (guint i = zoom_depth; i < flame->boxes->len; i++) {
        struct box parent = *box_at(flame, i);
        if (nodes[parent.node].depth >= last_depth)
            break;
        double start = parent.start;
        for (uint32_t node = nodes[parent.node].first_child; node;
             node = nodes[node].next_sibling) {
            double columns = (double)nodes[node].total * scale;
            if (columns < 0.5 || start >= width)
                break;
            struct box box = {node, start, (int)round(start)};
            start += columns;
            box.width = (int)round(fmin(start, width)) - box.x;
            if (box.width > 0)
                g_array_append_val(flame->boxes, box);
        }
    }
}

static int find_box(const struct flame *flame, uint32_t node)
{
    for (int i = flame->boxes ? (int)flame->boxes->len - 1 : -1; i >= 0; i--)
        if (box_at(flame, i)->node == node)
            return i;
    return -1;
}

static struct pen box_pen(const struct flame *flame, const struct tree *tree, const struct box *box)
{
    struct pen line = pen_at(flame->area, (int)tree->nodes[box->node].depth - (int)flame->top);
    pen_skip(&line, box->x);
    return pen_take(&line, box->width);
}

static void draw_box(struct pen pen, const struct tree_node *node, enum style style, bool chosen)
{
    pen_fill(pen, style, " ");
    pen_text(&pen, style, theme_glyph(chosen ? GLYPH_POINTER : GLYPH_EDGE));
    if (pen_room(&pen) >= 3)
        pen_frame(&pen, style, node->name);
}

void flame_draw(struct flame *flame, struct rect area, const struct tree *tree, uint32_t cursor,
                const char *search)
{
    if (!flame->boxes)
        flame->boxes = g_array_new(false, false, sizeof(struct box));
    flame->area = area;
    uint32_t depth = tree->nodes[cursor].depth, height = MAX(area.height, 1);
    uint32_t reach = depth + MIN(LINES_BELOW_CURSOR, height - 1);
    flame->top = MIN(flame->top, depth);
    if (reach >= flame->top + height)
        flame->top = reach - height + 1;
    if (!descends_from(tree, cursor, flame->zoom))
        flame->zoom = descends_from(tree, flame->zoom, cursor) ? cursor : 0;
    lay_out(flame, tree, flame->top + height);
    if (find_box(flame, cursor) < 0) {
        flame->zoom = cursor;
        lay_out(flame, tree, flame->top + height);
    }

    for (guint i = 0; i < flame->boxes->len; i++) {
        const struct box *box = box_at(flame, i);
        const struct tree_node *node = &tree->nodes[box->node];
        if (node->depth < flame->top)
            continue;
        const struct kind *kind = box->node < flame->zoom ? NULL : kind_of(node);
        enum style style = (kind ? kind->style : STYLE_BOX_OTHER) + (g_str_hash(node->name) & 1);
        if (box->node == cursor)
            style = STYLE_CURSOR;
        else if (search_matches(node->name, search))
            style = STYLE_MATCH;
        draw_box(box_pen(flame, tree, box), node, style, box->node == cursor);
    }
}

void flame_draw_legend(struct pen pen, const struct flame *flame, const struct tree *tree)
{
    bool seen[G_N_ELEMENTS(kinds)] = {0};
    for (guint i = 0; i < flame->boxes->len; i++) {
        const struct kind *kind = kind_of(&tree->nodes[box_at(flame, i)->node]);
        if (kind)
            seen[kind - kinds] = true;
    }
    for (size_t i = G_N_ELEMENTS(kinds); i-- > 0;) {
        g_autofree char *label = g_strdup_printf(" %s ", kinds[i].legend);
        if (seen[i] && fit_width(label) < pen_room(&pen))
            pen_right(&pen, kinds[i].style, label);
    }
}

static void move_sideways(const struct flame *flame, const struct tree *tree, uint32_t *cursor,
                          int steps)
{
    int direction = steps < 0 ? -1 : 1, at = find_box(flame, *cursor);
    for (int left = abs(steps); left > 0 && at >= 0; left--) {
        at += direction;
        if (at < 0 || at >= (int)flame->boxes->len ||
            tree->nodes[box_at(flame, at)->node].depth != tree->nodes[*cursor].depth)
            return;
        *cursor = box_at(flame, at)->node;
    }
}

/* Downwards, it follows the heaviest calls. */
static void move_vertically(const struct tree *tree, uint32_t *cursor, int lines)
{
    for (; lines < 0 && *cursor; lines++)
        *cursor = tree->nodes[*cursor].parent;
    for (; lines > 0 && tree->nodes[*cursor].first_child; lines--)
        *cursor = tree->nodes[*cursor].first_child;
}

/* The nearest ancestor that is wider, so that each step out shows something new. */
static uint32_t wider_ancestor(const struct tree *tree, uint32_t node)
{
    int64_t total = tree->nodes[node].total;
    while (node && tree->nodes[node].total == total)
        node = tree->nodes[node].parent;
    return tree->nodes[node].total == tree->nodes[0].total ? 0 : node;
}

bool flame_handle(struct flame *flame, const struct tree *tree, uint32_t *cursor,
                  enum action action)
{
    static const struct {
        enum action action;
        int columns, lines, pages;
    } moves[] = {
        {ACTION_LEFT, .columns = -1},       {ACTION_RIGHT, .columns = 1},
        {ACTION_FAR_LEFT, .columns = -5},   {ACTION_FAR_RIGHT, .columns = 5},
        {ACTION_UP, .lines = -1},           {ACTION_DOWN, .lines = 1},
        {ACTION_PAGE_UP, .pages = -1},      {ACTION_PAGE_DOWN, .pages = 1},
        {ACTION_FIRST, .lines = -G_MAXINT}, {ACTION_LAST, .lines = G_MAXINT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        if (moves[i].action != action)
            continue;
        move_sideways(flame, tree, cursor, moves[i].columns);
        move_vertically(tree, cursor, moves[i].lines + moves[i].pages * flame->area.height);
        return true;
    }
    if (action == ACTION_OPEN || action == ACTION_ZOOM_IN) {
        uint32_t depth = tree->nodes[*cursor].depth;
        flame->zoom = *cursor;
        flame->top = depth - MIN(depth, 2);
        return true;
    }
    if (!flame->zoom ||
        (action != ACTION_BACK && action != ACTION_ZOOM_OUT && action != ACTION_ZOOM_RESET))
        return false;
    flame->zoom = action == ACTION_ZOOM_OUT ? wider_ancestor(tree, flame->zoom) : 0;
    lay_out(flame, tree, tree->nodes[*cursor].depth);
    while (*cursor && find_box(flame, *cursor) < 0)
        *cursor = tree->nodes[*cursor].parent;
    return true;
}

enum action flame_mouse(struct flame *flame, const struct tree *tree, uint32_t *cursor,
                        struct input input)
{
    if (input.kind == INPUT_SCROLL) {
        move_vertically(tree, cursor, input.code * WHEEL_LINES);
        flame->top = MAX((int)flame->top + input.code * WHEEL_LINES, 0);
    }
    for (guint i = 0; input.kind == INPUT_PRESS && flame->boxes && i < flame->boxes->len; i++) {
        const struct box *box = box_at(flame, i);
        struct pen pen = box_pen(flame, tree, box);
        if (pen.y != input.y || input.x < pen.x || input.x >= pen.end)
            continue;
        if (box->node == *cursor)
            return ACTION_OPEN;
        *cursor = box->node;
        break;
    }
    return ACTION_NONE;
}

void flame_clear(struct flame *flame)
{
    g_clear_pointer(&flame->boxes, g_array_unref);
}
