#include "analysis/pause_list.h"

/* JDK 8 and 11 number an operation differently from its safepoint, which it follows at once. */
#define OPERATION_DELAY_NS 1000000

struct joiner {
    GArray *pauses;
    GHashTable *late_threads; /* of the last pause */
    int64_t longest_stall_ns;
};

static bool belongs_to(const struct pause *pause, const struct fact *fact)
{
    bool repeats = pause->kinds & KIND(fact->kind);
    bool numbered = KIND(fact->kind) & KIND_RANGE(FACT_SAFEPOINT_BEGIN, FACT_SAFEPOINT_END);
    if (fact->time_ns < pause->end_ns || fact->time_ns == pause->start_ns)
        return true;
    if (!numbered || repeats)
        return false;
    return (fact->id && fact->id == pause->safepoint) ||
           (fact->kind == FACT_VM_OPERATION && (pause->kinds & KIND(FACT_SAFEPOINT_BEGIN)) &&
            fact->time_ns - pause->end_ns < OPERATION_DELAY_NS);
}

/* A stall is written again and again while it lasts, each time longer. */
static void join_stall(struct joiner *joiner, struct pause *pause, const struct fact *stall)
{
    pause->late_count += g_hash_table_add(joiner->late_threads, GUINT_TO_POINTER(stall->thread));
    pause->wait_ns = MAX(pause->wait_ns, stall->span_ns);
    if (stall->span_ns > joiner->longest_stall_ns) {
        joiner->longest_stall_ns = stall->span_ns;
        pause->late_thread = stall->thread;
        pause->late_stack = stall->stack;
        pause->counted_loop = stall->flags & FLAG_COUNTED_LOOP;
    }
}

static void join(struct joiner *joiner, const struct fact *fact)
{
    GArray *pauses = joiner->pauses;
    if (pauses->len == 0 || !belongs_to(pause_at(pauses, pauses->len - 1), fact)) {
        struct pause fresh = {fact->time_ns, fact->time_ns, .wait_ns = -1, .work_ns = -1};
        g_array_append_val(pauses, fresh);
        g_hash_table_remove_all(joiner->late_threads);
        joiner->longest_stall_ns = -1;
    }
    struct pause *pause = &g_array_index(pauses, struct pause, pauses->len - 1);
    pause->end_ns = MAX(pause->end_ns, fact->time_ns + fact->span_ns);
    if (fact->word && (!pause->operation || fact->kind == FACT_VM_OPERATION))
        pause->operation = fact->word;

    if (fact->kind == FACT_STALL) {
        join_stall(joiner, pause, fact);
    } else if (fact->kind == FACT_SAFEPOINT_BEGIN || fact->kind == FACT_SAFEPOINT_WAIT) {
        pause->safepoint = fact->id;
        pause->wait_ns = MAX(pause->wait_ns, fact->span_ns);
    } else if (fact->kind != FACT_SAFEPOINT_END) {
        pause->work_ns = MAX(pause->work_ns, fact->span_ns);
    }
    pause->kinds |= KIND(fact->kind);
}

const GArray *pause_list(const struct query *query)
{
    static const GArray none;
    struct model *model = query->model;
    if (model->pauses)
        return model->pauses;
    struct query whole = query_whole(query);
    g_autoptr(GArray) facts = facts_sorted(&whole, FACTS_PAUSES);
    if (query_cancelled(query))
        return &none;

    /* A collection may run beside the program. It stands for its pauses only where they were not
     * recorded, and only if it was nearly all pause. */
    bool has_gc_pauses = facts_exist(query, KIND(FACT_GC_PAUSE));
    struct joiner joiner = {g_array_new(false, false, sizeof(struct pause)),
                            g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < facts->len; i++) {
        const struct fact *fact = &g_array_index(facts, struct fact, i);
        if (fact->kind != FACT_GC || (!has_gc_pauses && fact->amount >= fact->span_ns / 10 * 9))
            join(&joiner, fact);
    }
    g_hash_table_unref(joiner.late_threads);
    return model->pauses = joiner.pauses;
}

size_t pause_list_find(const GArray *pauses, int64_t time_ns)
{
    size_t low = 0, high = pauses->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (pause_at(pauses, middle)->end_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct pause_totals pause_list_totals(const struct query *query)
{
    const struct selection *selection = &query->selection;
    const GArray *pauses = pause_list(query);
    struct pause_totals totals = {0};
    for (size_t i = pause_list_find(pauses, selection->from_ns);
         i < pauses->len && pause_at(pauses, i)->start_ns < selection->to_ns; i++) {
        const struct pause *pause = pause_at(pauses, i);
        double ns = (double)(MIN(pause->end_ns, selection->to_ns) -
                             MAX(pause->start_ns, selection->from_ns));
        totals.count++;
        totals.ns += ns;
        totals.longest_ns = MAX(totals.longest_ns, (double)(pause->end_ns - pause->start_ns));
        totals.gc_count += pause_is_gc(pause);
        totals.gc_ns += pause_is_gc(pause) ? ns : 0;
    }
    return totals;
}
