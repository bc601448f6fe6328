#include "analysis/tree.h"

#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/decode.h"
#include "analysis/reports.h"
#include "analysis/sampling.h"
#include "analysis/units.h"

#include <string.h>

/* The table leaves out branches lighter than this share of the whole. */
#define SHOWN_SHARE 0.01
enum { SHOWN_ROWS = 200 };

struct leaf {
    uint32_t stack, node;
};

struct builder {
    struct model *model;
    struct tree_options options;
    GArray *nodes;
    GArray *path; /* const struct frame *, innermost first */
    /* Open addressing over (parent, name): the nodes themselves hold the keys. */
    uint32_t *slots;
    size_t slot_mask;
};

static struct tree_node *node_at(const struct builder *builder, uint32_t index)
{
    return &g_array_index(builder->nodes, struct tree_node, index);
}

static uint32_t *slot_for(const struct builder *builder, uint32_t parent, const char *name)
{
    size_t at = (((uintptr_t)name + parent * UINT64_C(0x10001)) * 0x9e3779b97f4a7c15) >> 32;
    for (;; at++) {
        uint32_t *slot = &builder->slots[at & builder->slot_mask];
        if (!*slot ||
            (node_at(builder, *slot)->parent == parent && node_at(builder, *slot)->name == name))
            return slot;
    }
}

static uint32_t child_of(struct builder *builder, uint32_t parent, struct tree_node child)
{
    if (!builder->slots || builder->nodes->len * 2 > builder->slot_mask) {
        g_free(builder->slots);
        builder->slot_mask = builder->slot_mask * 2 + 1;
        builder->slots = g_new0(uint32_t, builder->slot_mask + 1);
        for (uint32_t i = 1; i < builder->nodes->len; i++)
            *slot_for(builder, node_at(builder, i)->parent, node_at(builder, i)->name) = i;
    }
    uint32_t *slot = slot_for(builder, parent, child.name);
    if (!*slot) {
        *slot = builder->nodes->len;
        child.parent = parent;
        child.depth = node_at(builder, parent)->depth + 1;
        g_array_append_val(builder->nodes, child);
    }
    return *slot;
}

static void choose_frames(struct builder *builder, const struct fact *fact)
{
    struct model *model = builder->model;
    const struct stack *stack = recording_stack(model->recording, fact->stack);
    uint32_t thrown = fact_thrown_class(fact);
    g_array_set_size(builder->path, 0);
    for (uint32_t i = thrown ? code_origin(model, fact->stack, thrown).top : 0;
         i < stack->frame_count; i++) {
        const struct frame *frame = code_frame(model, stack, i);
        bool folded = builder->options.fold_libraries && i + 1 < stack->frame_count &&
                      code_owner(model, frame) != OWNER_APP &&
                      code_owner(model, code_frame(model, stack, i + 1)) != OWNER_APP;
        if (!folded)
            g_array_append_val(builder->path, frame);
    }
}

static uint32_t descend_to_label(struct builder *builder, uint32_t parent, const char *label)
{
    return child_of(builder, parent, (struct tree_node){model_intern(builder->model, label), ""});
}

/* Stacks come heaviest first, so a node keeps the frame type of its heaviest stack. */
static uint32_t add_stack(struct builder *builder, const struct fact *fact)
{
    struct model *model = builder->model;
    struct tree_options options = builder->options;
    choose_frames(builder, fact);
    guint count = builder->path->len;
    if (count == 0)
        return descend_to_label(builder, 0, "(no Java stack)");

    uint32_t node = 0;
    if (!options.callers && recording_stack(model->recording, fact->stack)->truncated)
        node = descend_to_label(builder, 0, "(outer frames not recorded)");
    for (guint i = 0; i < count; i++) {
        const struct frame *frame =
            g_array_index(builder->path, const struct frame *, options.callers ? i : count - 1 - i);
        const char *name = options.lines ? code_frame_name(model, frame)
                                         : code_method_name(model, frame->method_id);
        node = child_of(builder, node,
                        (struct tree_node){name, frame->kind, code_owner(model, frame)});
    }
    return node;
}

static int lighter_first(const void *left, const void *right, void *nodes)
{
    const struct tree_node *a = (struct tree_node *)nodes + *(const uint32_t *)left;
    const struct tree_node *b = (struct tree_node *)nodes + *(const uint32_t *)right;
    if (a->total != b->total)
        return COMPARE(a->total, b->total);
    return a->parent != b->parent ? COMPARE(a->parent, b->parent) : strcmp(b->name, a->name);
}

static void sum_and_link(struct tree *tree)
{
    struct tree_node *nodes = tree->nodes;
    g_autoptr(GArray) order = g_array_sized_new(false, false, sizeof(uint32_t), tree->node_count);
    for (uint32_t i = tree->node_count; i-- > 0;) {
        nodes[i].total += nodes[i].self;
        if (i > 0) {
            nodes[nodes[i].parent].total += nodes[i].total;
            g_array_append_val(order, i);
        }
    }
    g_array_sort_with_data(order, lighter_first, nodes);
    for (guint i = 0; i < order->len; i++) {
        uint32_t child = g_array_index(order, uint32_t, i);
        nodes[child].next_sibling = nodes[nodes[child].parent].first_child;
        nodes[nodes[child].parent].first_child = child;
    }
}

static struct key key_stack(struct model *model, const struct fact *fact)
{
    return (struct key){fact->stack, fact_thrown_class(fact)};
}

/* Idle threads outnumber busy ones, and their waiting would fill the tree. */
static struct focus default_focus(const struct query *query)
{
    struct sampling sampling = sampling_of_cpu(query);
    if (facts_exist(query, sampling.kinds))
        return sampling_running(sampling.kinds);
    g_autoptr(GPtrArray) types = tree_event_types(query->model, query->progress);
    return types->len ? focus_on_type(query->model, types->pdata[0])
                      : sampling_running(sampling.kinds);
}

static struct groups *collect_stacks(const struct query *query, struct tree *tree)
{
    struct query focused = *query;
    struct focus *focus = &focused.focus;
    if (!focus_is_set(focus))
        *focus = default_focus(query);
    /* Our own samples are in memory, and weigh the same as facts as they do as events. */
    if (!g_strcmp0(focus->event_type, "jfrtui.StackDepth"))
        *focus = (struct focus){KIND(FACT_WALL_SAMPLE), .stacks = focus->stacks};
    tree->focus = *focus;

    struct grouping grouping = {focus_kinds(focus), key_stack};
    if (focus->event_type) {
        tree->unit = decode_event_unit(
            recording_find_event_type(query->model->recording, focus->event_type));
    } else if (focus->kinds & FACTS_SAMPLES) {
        /* Samples cannot be added to other things, nor two kinds of them to each other. */
        grouping.kinds = (focus->kinds & FACTS_SAMPLES) == FACTS_SAMPLES
                             ? sampling_of_time(query).kinds
                             : focus->kinds & FACTS_SAMPLES;
        tree->unit = grouping.kinds == KIND(FACT_WALL_SAMPLE) ? COLUMN_DURATION : COLUMN_COUNT;
    } else if (focus->kinds == FACTS_PAUSES) {
        grouping.kinds = KIND(FACT_STALL);
    }
    grouping.by_time = tree->unit == COLUMN_DURATION;
    return groups_collect(&focused, grouping);
}

struct tree *tree_build(const struct query *query, struct tree_options options)
{
    struct tree *tree = g_new0(struct tree, 1);
    tree->unit = COLUMN_COUNT;
    tree->leaves = g_array_new(false, false, sizeof(struct leaf));
    struct groups *stacks = collect_stacks(query, tree);

    struct builder builder = {query->model, options,
                              g_array_new(false, false, sizeof(struct tree_node)),
                              g_array_new(false, false, sizeof(struct frame *))};
    struct tree_node root = {"all", ""};
    g_array_append_val(builder.nodes, root);
    /* Damaged weights must not overflow the sums. */
    double scale = MIN(1, (double)TIME_LIMIT_NS / MAX(stacks->total, 1));
    for (guint i = 0; i < stacks->list->len && !query_cancelled(query); i++) {
        const struct group *stack = groups_at(stacks, i);
        struct leaf leaf = {stack->example.stack, add_stack(&builder, &stack->example)};
        node_at(&builder, leaf.node)->self += (int64_t)(stack->weight * scale);
        g_array_append_val(tree->leaves, leaf);
    }
    groups_free(stacks);
    g_free(builder.slots);
    g_array_unref(builder.path);
    tree->node_count = builder.nodes->len;
    tree->nodes = (struct tree_node *)g_array_free(builder.nodes, false);
    sum_and_link(tree);
    return tree;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    g_array_unref(tree->leaves);
    g_free(tree->nodes);
    g_free(tree);
}

struct focus tree_node_focus(struct model *model, const struct tree *tree, uint32_t node)
{
    struct focus focus = tree->focus;
    if (node == 0)
        return focus;
    g_autofree bool *below = g_new0(bool, tree->node_count);
    for (uint32_t i = node; i < tree->node_count; i++)
        below[i] = i == node || below[tree->nodes[i].parent];
    focus.stacks = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(model->stack_sets, focus.stacks);
    for (guint i = 0; i < tree->leaves->len; i++) {
        const struct leaf *leaf = &g_array_index(tree->leaves, struct leaf, i);
        if (below[leaf->node])
            g_hash_table_add(focus.stacks, GUINT_TO_POINTER(leaf->stack));
    }
    return focus;
}

static int type_rank(const struct type *type)
{
    enum fact_kind kind = decode_kind_of(type->name);
    if (!strcmp(type->name, "jfrtui.StackDepth"))
        return 0;
    if (kind == FACT_CPU_SAMPLE && strcmp(type->name, "jdk.NativeMethodSample") != 0)
        return 1;
    if (KIND(kind) & FACTS_SAMPLES)
        return 2;
    return g_str_has_prefix(type->name, "jdk.Active") ? 4 : 3;
}

static int likelier_first(const void *left, const void *right, void *context)
{
    const struct model *model = context;
    const struct type *a = recording_find_event_type(model->recording, *(char *const *)left);
    const struct type *b = recording_find_event_type(model->recording, *(char *const *)right);
    if (type_rank(a) != type_rank(b))
        return type_rank(a) - type_rank(b);
    return COMPARE(model->inventory[b->event_index].count, model->inventory[a->event_index].count);
}

GPtrArray *tree_event_types(struct model *model, struct progress *progress)
{
    GPtrArray *names = g_ptr_array_new();
    const struct tally *inventory = model_inventory(model, progress);
    for (size_t i = 0; inventory && i < recording_event_type_count(model->recording); i++) {
        const struct type *type = recording_event_type(model->recording, i);
        if (type->stack && inventory[i].count > 0)
            g_ptr_array_add(names, (void *)type->name);
    }
    g_ptr_array_sort_with_data(names, likelier_first, model);
    return names;
}

uint32_t tree_next_heavy(const struct tree *tree, uint32_t node, double least)
{
    const struct tree_node *nodes = tree->nodes;
    uint32_t next = nodes[node].first_child;
    while (!next || (double)nodes[next].total < least) {
        if (node == 0)
            return 0;
        next = nodes[node].next_sibling;
        node = nodes[node].parent;
    }
    return next;
}

struct report *flame_report(const struct query *query, int grouping)
{
    struct tree *tree =
        tree_build(query, (struct tree_options){.callers = grouping == FLAME_CALLERS});
    const struct column columns[] = {
        {"share", "Share", COLUMN_SHARE},
        {"total", "Total", tree->unit},
        {"self", "Self", tree->unit},
        {"method", "Method", COLUMN_CODE},
        {"depth", "Depth", COLUMN_COUNT, .data_only = true},
    };
    struct report *report = report_new();
    struct table *table = report_add_table(report, "flame", NULL, COLUMNS(columns));
    table->shown_rows = SHOWN_ROWS;
    /* Only a fork indents, so that a long chain of calls stays on the screen. */
    g_autofree unsigned *indents = g_new0(unsigned, tree->node_count);
    double total = (double)tree->nodes[0].total;
    for (uint32_t i = 0; total > 0 && (i = tree_next_heavy(tree, i, SHOWN_SHARE * total));) {
        const struct tree_node *node = &tree->nodes[i], *parent = &tree->nodes[node->parent];
        uint32_t second = tree->nodes[parent->first_child].next_sibling;
        bool forks = second && (double)tree->nodes[second].total >= SHOWN_SHARE * total;
        struct row *row = table_add_row(table);
        row->indent = indents[i] = indents[node->parent] + forks;
        row->starts_branch = forks;
        row->cells[0] = cell_number((double)node->total / total);
        row->cells[1] = cell_number((double)node->total);
        if (node->self)
            row->cells[2] = cell_number((double)node->self);
        row->cells[3] = table_text(table, node->name);
        row->cells[4] = cell_number(node->depth);
    }

    g_autoptr(GString) headline = g_string_new(NULL);
    cell_format(headline, &columns[1], &(struct cell){.number = total, .present = true});
    if (tree->unit == COLUMN_COUNT)
        g_string_append(headline, tree->focus.event_type ? " events" : " samples");
    report->headline =
        g_strdup_printf("%s of %s, %s first; branches under %.0f%% are left out", headline->str,
                        tree->focus.event_type ? tree->focus.event_type
                        : tree->focus.key_of   ? "running code"
                                               : "wall time",
                        grouping == FLAME_CALLERS ? "innermost" : "outermost", SHOWN_SHARE * 100);
    if (total == 0 && !focus_is_set(&query->focus))
        coverage_note_empty(query, TOPIC_SAMPLES, report);
    tree_free(tree);
    return report;
}
