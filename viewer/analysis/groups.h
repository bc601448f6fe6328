/* Sums facts by key. Memory follows the keys, never the facts. */
#ifndef ANALYSIS_GROUPS_H
#define ANALYSIS_GROUPS_H

#include "analysis/fact.h"
#include "analysis/table.h"

/* A key function gives this for a fact that belongs in no group. */
#define KEY_NONE ((struct key){UINT64_MAX, UINT64_MAX})

struct group {
    struct key key;
    uint32_t stack; /* of a part; else 0 */
    uint8_t flags;  /* of any of its facts */
    double weight;
    double count; /* the sum of the amounts */
    int64_t first_ns, last_ns;
    struct fact example; /* the earliest fact, of the heaviest part if there are parts */
    struct group *parts; /* one for each stack, linked by `next` */
    struct group *next;
};

struct grouping {
    uint32_t kinds;
    key_function *key_of;
    bool by_time; /* weigh a fact by its span within the selection, not by its amount */
    bool parts; /* tell a group's stacks apart. The key must follow from stack, subject and flags */
};

struct groups {
    struct grouping grouping;
    GPtrArray *list; /* struct group; heaviest first once finished */
    double total;    /* of the weights */
    GHashTable *index;
    GPtrArray *parts;
    struct group *recent[1024];
};

struct groups *groups_collect(const struct query *query, struct grouping grouping);
void groups_free(struct groups *groups);

/* For a visitor with needs of its own. */
struct groups *groups_new(struct grouping grouping);
struct group *groups_add(struct groups *groups, struct key key, const struct fact *fact,
                         double weight);
struct group *groups_find(const struct groups *groups, struct key key);
void groups_finish(struct groups *groups);

static inline struct group *groups_at(const struct groups *groups, size_t index)
{
    return g_ptr_array_index(groups->list, index);
}

/* Sums finished groups again, under a key that follows from theirs. */
struct groups *groups_regroup(struct model *model, const struct groups *groups,
                              key_function *key_of);

/* A row that leads to the group's events and shows its example's stack. */
struct row *groups_add_row(const struct groups *groups, const struct group *group,
                           struct table *table);

static inline struct key key_of_name(const char *interned)
{
    return (struct key){(uintptr_t)interned};
}

static inline const char *key_name(struct key key)
{
    return (const char *)(uintptr_t)key.major;
}

struct key key_thread(struct model *model, const struct fact *fact);

#endif
