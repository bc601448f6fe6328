#include "analysis/groups.h"

#include "analysis/code.h"

static guint hash_of(struct key key, uint32_t stack)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t hash = key.major * golden;
    hash = ((hash >> 29) ^ hash ^ key.minor) * golden;
    return (((hash >> 29) ^ hash ^ stack) * golden) >> 32;
}

static guint hash_group(const void *pointer)
{
    const struct group *group = pointer;
    return hash_of(group->key, group->stack);
}

static gboolean same_group(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    return key_equal(a->key, b->key) && a->stack == b->stack;
}

struct groups *groups_new(struct grouping grouping)
{
    struct groups *groups = g_new0(struct groups, 1);
    groups->grouping = grouping;
    groups->list = g_ptr_array_new_with_free_func(g_free);
    groups->index = g_hash_table_new(hash_group, same_group);
    return groups;
}

void groups_free(struct groups *groups)
{
    g_hash_table_unref(groups->index);
    g_ptr_array_unref(groups->list);
    if (groups->parts)
        g_ptr_array_unref(groups->parts);
    g_free(groups);
}

static struct group *find_or_add(struct groups *groups, struct key key, uint32_t stack,
                                 const struct fact *fact)
{
    struct group probe = {.key = key, .stack = stack};
    struct group *group = g_hash_table_lookup(groups->index, &probe);
    if (!group) {
        group = g_new(struct group, 1);
        *group = (struct group){key, stack, .first_ns = fact->time_ns, .last_ns = fact->time_ns,
                                .example = *fact};
        g_hash_table_add(groups->index, group);
        g_ptr_array_add(groups->list, group);
    }
    return group;
}

static struct group *add_to(struct groups *groups, struct group *group, const struct fact *fact,
                            double weight)
{
    if (fact->time_ns <= group->first_ns && fact_before(fact, &group->example)) {
        group->example = *fact;
        group->first_ns = fact->time_ns;
    }
    group->last_ns = MAX(group->last_ns, fact->time_ns);
    group->flags |= fact->flags;
    group->weight += weight;
    group->count += (double)fact->amount;
    groups->total += weight;
    return group;
}

struct group *groups_add(struct groups *groups, struct key key, const struct fact *fact,
                         double weight)
{
    uint32_t stack = groups->grouping.parts ? fact->stack : 0;
    struct group **recent = &groups->recent[hash_of(key, stack) % G_N_ELEMENTS(groups->recent)];
    if (!*recent || !key_equal((*recent)->key, key) || (*recent)->stack != stack)
        *recent = find_or_add(groups, key, stack, fact);
    return add_to(groups, *recent, fact, weight);
}

struct group *groups_find(const struct groups *groups, struct key key)
{
    return g_hash_table_lookup(groups->index, &(struct group){.key = key});
}

static int heavier_first(const void *left, const void *right)
{
    const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;
    if (a->weight != b->weight)
        return COMPARE(b->weight, a->weight);
    return fact_before(&b->example, &a->example) - fact_before(&a->example, &b->example);
}

void groups_finish(struct groups *groups)
{
    g_ptr_array_sort(groups->list, heavier_first);
    if (!groups->grouping.parts)
        return;
    groups->parts = groups->list;
    groups->list = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_remove_all(groups->index);
    for (guint i = 0; i < groups->parts->len; i++) {
        struct group *part = g_ptr_array_index(groups->parts, i);
        struct group *group = find_or_add(groups, part->key, 0, &part->example);
        group->first_ns = MIN(group->first_ns, part->first_ns);
        group->last_ns = MAX(group->last_ns, part->last_ns);
        group->flags |= part->flags;
        group->weight += part->weight;
        group->count += part->count;
        part->next = group->parts;
        group->parts = part;
    }
    g_ptr_array_sort(groups->list, heavier_first);
}

struct collection {
    const struct query *query;
    struct groups *groups;
    GPtrArray *last_parts; /* by stack */
};

static void collect_fact(void *state, const struct fact *fact)
{
    struct collection *collection = state;
    struct groups *groups = collection->groups;
    int64_t weight = groups->grouping.by_time ? fact_overlap_ns(fact, &collection->query->selection)
                                              : fact->amount;
    /* Most facts are like the last one with their stack, and so need no key worked out. */
    struct group **last = NULL;
    if (groups->grouping.parts) {
        if (fact->stack >= collection->last_parts->len)
            g_ptr_array_set_size(collection->last_parts, (int)fact->stack + 1);
        last = (struct group **)&collection->last_parts->pdata[fact->stack];
        const struct fact *like = *last ? &(*last)->example : NULL;
        if (like && like->subject == fact->subject && like->flags == fact->flags) {
            add_to(groups, *last, fact, (double)weight);
            return;
        }
    }
    struct key key = groups->grouping.key_of(collection->query->model, fact);
    if (key_equal(key, KEY_NONE))
        return;
    struct group *group = groups_add(groups, key, fact, (double)weight);
    if (last)
        *last = group;
}

struct groups *groups_collect(const struct query *query, struct grouping grouping)
{
    g_autoptr(GPtrArray) last_parts = g_ptr_array_new();
    struct collection collection = {query, groups_new(grouping), last_parts};
    facts_each(query, grouping.kinds, collect_fact, &collection);
    groups_finish(collection.groups);
    return collection.groups;
}

struct groups *groups_regroup(struct model *model, const struct groups *groups,
                              key_function *key_of)
{
    struct groups *wider =
        groups_new((struct grouping){groups->grouping.kinds, key_of, .parts = true});
    for (guint i = 0; i < groups->list->len; i++) {
        const struct group *group = groups_at(groups, i);
        struct key key = key_of(model, &group->example);
        if (key_equal(key, KEY_NONE))
            continue;
        struct group *part = groups_add(wider, key, &group->example, group->weight);
        part->count += group->count - (double)group->example.amount;
        part->first_ns = MIN(part->first_ns, group->first_ns);
        part->last_ns = MAX(part->last_ns, group->last_ns);
    }
    groups_finish(wider);
    return wider;
}

struct row *groups_add_row(const struct groups *groups, const struct group *group,
                           struct table *table)
{
    struct row *row = table_add_row(table);
    row->focus = (struct focus){
        .kinds = groups->grouping.kinds, .key_of = groups->grouping.key_of, .key = group->key};
    row->stack = group->example.stack;
    row->thrown_class = fact_thrown_class(&group->example);
    row->first_ns = group->first_ns;
    row->last_ns = group->last_ns;
    return row;
}

struct key key_thread(struct model *model, const struct fact *fact)
{
    return key_of_name(model_thread_name(model, fact->thread));
}
