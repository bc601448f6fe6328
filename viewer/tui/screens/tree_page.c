/* Stacks merged into a tree, shown as a flame graph or as an outline. */
#include "tui/screens/pages.h"

#include "tui/widgets/chart.h"
#include "tui/widgets/flame.h"
#include "tui/widgets/outline.h"

struct stacked_type {
    const char *name;
    struct focus focus;
};

struct tree_page {
    struct session *session;
    struct scope scope;
    bool any_type; /* the user chooses the events */
    const char *type_name;
    struct tree_options options;
    bool as_outline, placed;
    bool listing; /* the events of the cursor's node open once the worker has their focus */
    struct answer types, tree, node_focus;
    uint32_t cursor;
    struct flame flame;
    struct outline outline;
    /* The share of the tree that the search matches, and what that was worked out for. */
    char *counted_search;
    double matched_share;
};

static void *list_types(struct desk *desk, const struct query *query, const struct request *request)
{
    g_autoptr(GPtrArray) names = tree_event_types(desk->model, query->progress);
    GArray *types = g_array_new(false, false, sizeof(struct stacked_type));
    for (guint i = 0; i < names->len; i++) {
        struct stacked_type type = {names->pdata[i], focus_on_type(desk->model, names->pdata[i])};
        /* Our own samples take in waiting threads too. Without a focus, a tree has the others. */
        if (i == 0 && g_str_equal(type.name, "jfrtui.StackDepth")) {
            g_array_append_vals(types, &(struct stacked_type){"Running time"}, 1);
            type.name = "Wall time, waiting included";
        }
        g_array_append_val(types, type);
    }
    return types;
}

static void *build_tree(struct desk *desk, const struct query *query, const struct request *request)
{
    return tree_build(query, request->tree);
}

static void *focus_on_node(struct desk *desk, const struct query *query,
                           const struct request *request)
{
    struct focus focus = tree_node_focus(desk->model, request_basis(request), request->first);
    return g_memdup2(&focus, sizeof focus);
}

static const struct work focus_work = {focus_on_node, g_free, URGENCY_ESSENTIAL};
static const struct work types_work = {list_types, (GDestroyNotify)g_array_unref,
                                       URGENCY_ESSENTIAL};
static const struct work tree_work = {build_tree, (GDestroyNotify)tree_free, URGENCY_ESSENTIAL,
                                      .shows_former = true};

/* The node of `tree` that the same names lead to, or the last on the way there. */
static uint32_t same_node(const struct tree *former, uint32_t node, const struct tree *tree)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; node; node = former->nodes[node].parent)
        g_ptr_array_add(names, (char *)former->nodes[node].name);
    for (guint i = names->len; i-- > 0;) {
        uint32_t child = tree->nodes[node].first_child;
        while (child && !g_str_equal(tree->nodes[child].name, names->pdata[i]))
            child = tree->nodes[child].next_sibling;
        if (!child)
            break;
        node = child;
    }
    return node;
}

static void take_new_tree(struct tree_page *page, const struct tree *former,
                          const struct tree *tree)
{
    page->cursor = same_node(former, page->cursor, tree);
    page->flame.zoom = same_node(former, page->flame.zoom, tree);
    flame_clear(&page->flame);
    outline_clear(&page->outline);
    g_clear_pointer(&page->counted_search, g_free);
}

/* Scrolls past a long trunk that nearly all stacks share, to where they part. */
static void place_at_first_fork(struct tree_page *page, const struct tree *tree, int height)
{
    uint32_t node = 0, child;
    while ((child = tree->nodes[node].first_child) &&
           tree->nodes[child].total >= tree->nodes[0].total - tree->nodes[0].total / 10)
        node = child;
    if (child && (int)tree->nodes[node].depth > height / 2) {
        page->cursor = node;
        page->flame.top = tree->nodes[node].depth - MIN(tree->nodes[node].depth, 2);
    }
}

static double matched_share(struct tree_page *page, const struct tree *tree, const char *pattern)
{
    if (g_strcmp0(page->counted_search, pattern) == 0)
        return page->matched_share;
    /* A match below another is already part of that one's total. */
    g_autofree bool *counted = g_new0(bool, tree->node_count);
    int64_t total = 0;
    for (uint32_t i = 1; i < tree->node_count; i++) {
        const struct tree_node *node = &tree->nodes[i];
        counted[i] = counted[node->parent] || search_matches(node->name, pattern);
        if (counted[i] && !counted[node->parent])
            total += node->total;
    }
    g_free(page->counted_search);
    page->counted_search = g_strdup(pattern);
    return page->matched_share = (double)total / (double)MAX(tree->nodes[0].total, 1);
}

static void draw_heading(struct tree_page *page, const struct tree *tree, struct pen *pen)
{
    g_autofree char *total = quantity_text(tree->unit, (double)tree->nodes[0].total);
    if (page->type_name)
        pen_printf(pen, STYLE_STRONG, "%s  ", page->type_name);
    pen_printf(pen, STYLE_STRONG, "%s  ", total);
    pen_text(pen, STYLE_FAINT, page->options.callers ? "innermost first" : "outermost first");
    if (page->options.fold_libraries)
        pen_text(pen, STYLE_FAINT, ", libraries folded");
    if (page->session->search) {
        g_autofree char *share =
            quantity_text(COLUMN_SHARE, matched_share(page, tree, page->session->search));
        pen_skip(pen, 2);
        pen_printf(pen, STYLE_MATCH, " %s match ", share);
    }
}

static void draw_node(const struct tree *tree, uint32_t index, struct rect area)
{
    const struct tree_node *node = &tree->nodes[index];
    g_autofree char *total = quantity_text(tree->unit, (double)node->total);
    g_autofree char *self = quantity_text(tree->unit, (double)node->self);
    g_autofree char *share =
        quantity_text(COLUMN_SHARE, (double)node->total / (double)MAX(tree->nodes[0].total, 1));
    g_autofree char *kind = g_ascii_strdown(node->type ? node->type : "", -1);
    paint_heading(&area, "");
    area = rect_padded(area);
    struct pen pen = pen_take_line(&area);
    pen_code(&pen, node->owner == OWNER_APP ? STYLE_OWN_CODE : STYLE_STRONG, node->name);
    pen = pen_take_line(&area);
    pen_printf(&pen, STYLE_PLAIN, "%s, %s of all   self %s", total, share, self);
    if (index)
        pen_printf(&pen, STYLE_FAINT, "   depth %u   %s", node->depth, kind);
}

static bool choose_first_type(struct tree_page *page, struct rect area)
{
    const GArray *types =
        worker_ask(page->session->worker, &page->types, (struct request){&types_work});
    if (types && types->len == 0) {
        rect_take_top(&area, 1);
        paint_paragraph(&area, STYLE_WARNING,
                        "No event in this recording has a stack. `jfrtui record` takes samples, "
                        "and so does Flight Recorder with jdk.ExecutionSample enabled.",
                        4);
    } else if (types && !page->type_name) {
        page->type_name = g_array_index(types, struct stacked_type, 0).name;
        page->scope.focus = g_array_index(types, struct stacked_type, 0).focus;
    }
    return page->type_name;
}

static void open_events(struct tree_page *page, const struct tree *tree)
{
    struct request request = {&focus_work, .basis = page->tree.done, .first = page->cursor};
    const struct focus *focus = worker_ask(page->session->worker, &page->node_focus, request);
    if (!focus)
        return;
    struct scope scope = page->scope;
    scope.focus = *focus;
    events_page_open(page->session, tree->nodes[page->cursor].name, scope);
    answer_clear(&page->node_focus);
    page->listing = false;
    page->session->draw_again = true;
}

static void draw(void *state, struct rect area)
{
    struct tree_page *page = state;
    if (page->any_type && !choose_first_type(page, rect_padded(area)))
        return;
    struct request request = session_request(page->session, &tree_work, page->scope);
    request.tree = page->options;
    const struct tree *tree = worker_ask(page->session->worker, &page->tree, request);
    if (!tree)
        return;
    if (answer_replaced(&page->tree))
        take_new_tree(page, answer_replaced(&page->tree), tree);

    struct pen heading = pen_at(rect_padded(rect_take_top(&area, 1)), 0);
    draw_heading(page, tree, &heading);
    if (!tree->nodes[0].first_child) {
        struct pen pen = pen_at(rect_padded(area), 1);
        pen_text(&pen, STYLE_FAINT, "No stacks in this selection.");
        return;
    }
    struct rect details = rect_take_bottom(&area, 3);
    if (page->as_outline) {
        outline_draw(&page->outline, area, tree, &page->cursor);
    } else {
        if (!page->placed)
            place_at_first_fork(page, tree, area.height);
        flame_draw(&page->flame, area, tree, page->cursor, page->session->search);
        flame_draw_legend(heading, &page->flame, tree);
    }
    page->placed = true;
    draw_node(tree, page->cursor, details);
    if (page->listing && !page->session->dialog)
        open_events(page, tree);
}

static void start_over(struct tree_page *page)
{
    answer_clear(&page->tree);
    flame_clear(&page->flame);
    outline_clear(&page->outline);
    g_clear_pointer(&page->counted_search, g_free);
    page->flame = (struct flame){0};
    page->cursor = 0;
    page->placed = false;
}

static void choose_type(void *owner, const char *name, size_t choice)
{
    struct tree_page *page = owner;
    const GArray *types = answer_value(&page->types);
    for (guint i = 0; i < types->len; i++) {
        const struct stacked_type *type = &g_array_index(types, struct stacked_type, i);
        if (g_str_equal(type->name, name)) {
            page->type_name = type->name;
            page->scope.focus = type->focus;
        }
    }
    start_over(page);
}

static void offer_types(struct tree_page *page)
{
    const GArray *types = answer_value(&page->types);
    struct dialog *menu = dialog_new_menu("Stacks of", choose_type, page);
    for (guint i = 0; i < types->len; i++) {
        const char *name = g_array_index(types, struct stacked_type, i).name;
        dialog_add_item(menu, name, "", g_str_equal(name, page->type_name));
    }
    page->session->dialog = menu;
}

static bool handle(void *state, enum action action)
{
    struct tree_page *page = state;
    const struct tree *tree = answer_value(&page->tree);
    if (!tree)
        return false;
    if (page->as_outline ? outline_handle(&page->outline, tree, &page->cursor, action)
                         : flame_handle(&page->flame, tree, &page->cursor, action))
        return true;
    switch (action) {
    case ACTION_OPEN:
    case ACTION_EVENTS:
        page->listing = tree->nodes[0].first_child;
        return true;
    case ACTION_GROUP:
        if (page->any_type)
            offer_types(page);
        return page->any_type;
    case ACTION_SHAPE:
        page->as_outline = !page->as_outline;
        return true;
    case ACTION_DIRECTION:
        page->options.callers = !page->options.callers;
        start_over(page);
        return true;
    case ACTION_LIBRARIES:
        page->options.fold_libraries = !page->options.fold_libraries;
        start_over(page);
        return true;
    default:
        return false;
    }
}

static enum action mouse(void *state, struct input input)
{
    struct tree_page *page = state;
    const struct tree *tree = answer_value(&page->tree);
    if (!tree)
        return ACTION_NONE;
    return page->as_outline ? outline_mouse(&page->outline, &page->cursor, input)
                            : flame_mouse(&page->flame, tree, &page->cursor, input);
}

/* Matches are visited from the heaviest down; of equal ones, the outermost first. */
static bool ranks_before(const struct tree *tree, uint32_t a, uint32_t b, bool backward)
{
    int64_t first = tree->nodes[a].total, second = tree->nodes[b].total;
    return a != b && (first != second ? first > second : a < b) != backward;
}

static bool search(void *state, struct search wanted)
{
    struct tree_page *page = state;
    const struct tree *tree = answer_value(&page->tree);
    uint32_t first = 0, next = 0;
    for (uint32_t node = 1; tree && node < tree->node_count; node++) {
        if (!search_matches(tree->nodes[node].name, wanted.pattern))
            continue;
        if (!first || ranks_before(tree, node, first, wanted.backward))
            first = node;
        if (ranks_before(tree, page->cursor, node, wanted.backward) &&
            (!next || ranks_before(tree, node, next, wanted.backward)))
            next = node;
    }
    if (first) {
        page->cursor = next && !wanted.from_cursor ? next : first;
        page->flame.zoom = 0;
    }
    return first;
}

static const struct hint *hints(const void *state)
{
    const struct tree_page *page = state;
    static const struct hint flame_keys[] = {
        {ACTION_GROUP, "event type"},  {ACTION_OPEN, "zoom"},
        {ACTION_SEARCH, "search"},     {ACTION_DIRECTION, "invert"},
        {ACTION_SHAPE, "as tree"},     {ACTION_LIBRARIES, "libraries"},
        {ACTION_ZOOM_OUT, "zoom out"}, {ACTION_THREAD, "thread"},
        {ACTION_EVENTS, "events"},     {0}};
    static const struct hint outline_keys[] = {
        {ACTION_GROUP, "event type"}, {ACTION_RIGHT, "open"},     {ACTION_LEFT, "close"},
        {ACTION_EVENTS, "events"},    {ACTION_SHAPE, "as flame"}, {ACTION_LIBRARIES, "libraries"},
        {ACTION_DIRECTION, "invert"}, {ACTION_SEARCH, "search"},  {0}};
    return (page->as_outline ? outline_keys : flame_keys) + !page->any_type;
}

static void free_page(void *state)
{
    struct tree_page *page = state;
    start_over(page);
    answer_clear(&page->types);
    answer_clear(&page->node_focus);
    g_free(page);
}

void tree_page_open(struct session *session, const char *title, struct scope scope)
{
    static const struct page_ops ops = {draw, handle, mouse, search, hints, free_page};
    bool focused = focus_is_set(&scope.focus);
    struct tree_page *page = g_new(struct tree_page, 1);
    *page = (struct tree_page){session, scope, .any_type = !focused, .as_outline = focused,
                               .options = {.callers = focused, .lines = focused}};
    session_push(session, &ops, page, title);
}
