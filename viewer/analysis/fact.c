/* Brings facts to a visitor: from the store if it has them, else from a scan on all cores, which
 * fills the store on the way. */
#include "analysis/decode.h"
#include "analysis/store.h"

#include <string.h>

enum { THREAD_UNDECIDED, THREAD_SELECTED, THREAD_REJECTED };

struct visit {
    const struct query *query;
    uint32_t kinds;
    fact_visitor *visitor;
    void *state;
    GArray *thread_verdicts; /* by thread id */
};

struct worker {
    struct block *open[FACT_KIND_COUNT][2];
    GStringChunk *messages; /* of the open block of exceptions */
    struct matcher *matcher;
};

struct scan {
    struct visit *visit;
    uint32_t kinds;
    uint32_t kinds_to_keep;
    bool messages;
    struct worker *workers;
    GMutex lock; /* over the visitor, the model's memos and the store */
};

static bool thread_selected(struct visit *visit, uint32_t thread)
{
    if (thread >= visit->thread_verdicts->len)
        g_array_set_size(visit->thread_verdicts, thread + 1);
    char *verdict = &g_array_index(visit->thread_verdicts, char, thread);
    if (*verdict == THREAD_UNDECIDED) {
        const char *name = model_thread_name(visit->query->model, thread);
        *verdict = selection_has_thread(&visit->query->selection, name) ? THREAD_SELECTED
                                                                        : THREAD_REJECTED;
    }
    return *verdict == THREAD_SELECTED;
}

static void visit_block(struct visit *visit, const struct block *block)
{
    const struct query *query = visit->query;
    const struct selection *selection = &query->selection;
    uint32_t kind = KIND(block->kind);
    if (!(visit->kinds & kind) || block->first_ns >= selection->to_ns ||
        block->last_ns < selection->from_ns)
        return;
    bool by_thread = selection->thread && !(kind & FACTS_GLOBAL);
    bool focused = focus_kinds(&query->focus) & kind;
    key_function *key_of = focused ? query->focus.key_of : NULL;
    GHashTable *stacks = focused ? query->focus.stacks : NULL;

    struct fact widened = {.amount = 1};
    for (size_t i = 0; i < block->count; i++) {
        const struct fact *fact = &widened;
        if (block->brief)
            memcpy(&widened, (const char *)block->facts + i * BRIEF_FACT_BYTES, BRIEF_FACT_BYTES);
        else
            fact = &block->facts[i];
        if (selection_overlaps(selection, fact->time_ns, fact->span_ns) &&
            (!by_thread || thread_selected(visit, fact->thread)) &&
            (!stacks || g_hash_table_contains(stacks, GUINT_TO_POINTER(fact->stack))) &&
            (!key_of || key_equal(key_of(query->model, fact), query->focus.key)))
            visit->visitor(visit->state, fact);
    }
}

static struct shelf *shelf_for(const struct query *query, enum fact_kind kind)
{
    return store_shelf(query->model->store,
                       KIND(kind) & FACTS_GLOBAL ? NULL : query->selection.grep);
}

static void deliver(struct scan *scan, struct worker *worker, struct block **open)
{
    struct block *block = g_steal_pointer(open);
    const struct query *query = scan->visit->query;
    struct model *model = query->model;
    bool holds_messages = block->kind == FACT_EXCEPTION && !block->brief;

    g_mutex_lock(&scan->lock);
    visit_block(scan->visit, block);
    model->store->present |= KIND(block->kind);
    if (scan->kinds_to_keep & KIND(block->kind))
        store_put(model->store, shelf_for(query, block->kind), block);
    else
        g_free(block);
    g_mutex_unlock(&scan->lock);

    if (holds_messages)
        g_string_chunk_clear(worker->messages);
}

static void scan_chunk(struct chunk *chunk, size_t index, void *context)
{
    struct scan *scan = context;
    struct worker *worker = &scan->workers[index];
    const struct query *query = scan->visit->query;
    struct decoder *decoder =
        decoder_new(query->model, chunk, scan->kinds,
                    scan->kinds & KIND(FACT_EVENT) ? query->focus.event_type : NULL);
    for (struct event event; chunk_next(chunk, &event);) {
        struct fact fact;
        if (!decoder_read(decoder, &event, &fact))
            continue;
        if (worker->matcher && !(KIND(fact.kind) & FACTS_GLOBAL) &&
            !matcher_accepts(worker->matcher, &event))
            continue;
        if (scan->messages && fact.kind == FACT_EXCEPTION) {
            struct text text = decoder_message(decoder, &event);
            if (text.data)
                fact.message = g_string_chunk_insert_len(worker->messages, text.data,
                                                         (gssize)MIN(text.length, MESSAGE_BYTES));
        }
        bool brief = fact_is_brief(&fact);
        struct block **open = &worker->open[fact.kind][brief];
        if (!*open)
            *open = block_new(fact.kind, brief);
        if (block_add(*open, &fact))
            deliver(scan, worker, open);
    }
    decoder_free(decoder);
}

/* The header of a chunk that was never finished may state too short a duration. */
static void extend_end(struct model *model, const struct shelf *shelf)
{
    for (int kind = 0; kind < FACT_KIND_COUNT; kind++) {
        for (guint i = 0; i < shelf->blocks[kind]->len; i++) {
            const struct block *block = g_ptr_array_index(shelf->blocks[kind], i);
            if (kind != FACT_WALL_SAMPLE) /* whose span reaches into the future */
                model->about.end_ns = MAX(model->about.end_ns, block->last_ns + 1);
        }
    }
}

static void note_scan(const struct scan *scan, bool finished)
{
    const struct query *query = scan->visit->query;
    struct store *store = query->model->store;
    for (int kind = 0; kind < FACT_EVENT; kind++) {
        struct shelf *shelf = shelf_for(query, kind);
        if (finished && shelf == &store->plain)
            store->counted |= scan->kinds & KIND(kind);
        if (!(scan->kinds_to_keep & KIND(kind)))
            continue;
        if (finished)
            shelf->complete |= KIND(kind) & ~shelf->too_large;
        else
            store_drop(store, shelf, KIND(kind));
    }
    extend_end(query->model, &store->plain);
}

static void scan_file(struct scan *scan)
{
    const struct query *query = scan->visit->query;
    size_t worker_count = scan_worker_count(query->model->recording);
    struct selection text_only = SELECTION_ALL;
    text_only.grep = query->selection.grep;
    scan->workers = g_new0(struct worker, worker_count);
    for (size_t i = 0; i < worker_count; i++) {
        scan->workers[i].messages = g_string_chunk_new(BLOCK_BYTES);
        scan->workers[i].matcher = text_only.grep ? matcher_new(query->model, &text_only) : NULL;
    }
    g_mutex_init(&scan->lock);

    bool finished = scan_chunks(query->model->recording, scan_chunk, scan, query->progress);

    for (struct worker *worker = scan->workers; worker < scan->workers + worker_count; worker++) {
        for (int kind = 0; kind < FACT_KIND_COUNT; kind++)
            for (int brief = 0; brief < 2; brief++)
                if (worker->open[kind][brief])
                    deliver(scan, worker, &worker->open[kind][brief]);
        g_string_chunk_free(worker->messages);
        matcher_free(worker->matcher);
    }
    g_mutex_clear(&scan->lock);
    g_free(scan->workers);
    note_scan(scan, finished && !query_cancelled(query));
}

/* Of `kinds`, those that the store has, and those that it could take. */
static void sort_kinds(const struct query *query, uint32_t kinds, uint32_t *kept, uint32_t *to_keep)
{
    *kept = *to_keep = 0;
    for (int kind = 0; kind < FACT_EVENT; kind++) {
        if (!(kinds & KIND(kind)))
            continue;
        const struct shelf *shelf = shelf_for(query, kind);
        *kept |= shelf->complete & KIND(kind);
        *to_keep |= ~(shelf->complete | shelf->too_large) & KIND(kind);
    }
}

void facts_each(const struct query *query, uint32_t kinds, fact_visitor *visitor, void *state)
{
    struct visit visit = {query, kinds, visitor, state, g_array_new(false, true, 1)};
    bool messages = query->focus.needs_messages && (kinds & KIND(FACT_EXCEPTION));
    uint32_t kept, to_keep;
    sort_kinds(query, (kinds | FACTS_CONTEXT) & ~(messages ? KIND(FACT_EXCEPTION) : 0), &kept,
               &to_keep);
    if (kinds & KIND(FACT_EVENT))
        to_keep = 0;

    for (int kind = 0; kind < FACT_EVENT; kind++) {
        if (!(kinds & kept & KIND(kind)))
            continue;
        const GPtrArray *blocks = shelf_for(query, kind)->blocks[kind];
        for (guint i = 0; i < blocks->len && !query_cancelled(query); i++)
            visit_block(&visit, g_ptr_array_index(blocks, i));
    }
    if ((kinds & ~kept) && !query_cancelled(query))
        scan_file(&(struct scan){&visit, (kinds & ~kept) | to_keep, to_keep, messages});
    g_array_unref(visit.thread_verdicts);
}

void facts_prepare(const struct query *query, uint32_t kinds)
{
    uint32_t kept, to_keep;
    sort_kinds(query, kinds | FACTS_CONTEXT, &kept, &to_keep);
    if (to_keep && !query_cancelled(query))
        scan_file(&(struct scan){&(struct visit){query}, to_keep, to_keep});
}

bool facts_exist(const struct query *query, uint32_t kinds)
{
    const struct store *store = query->model->store;
    if (!(store->present & kinds) && (kinds & ~store->counted)) {
        struct query whole = query_whole(query);
        facts_prepare(&whole, kinds);
    }
    return store->present & kinds;
}

static void append_fact(void *facts, const struct fact *fact)
{
    g_array_append_vals(facts, fact, 1);
}

static int compare_facts(const void *left, const void *right)
{
    const struct fact *a = left, *b = right;
    if (a->time_ns == b->time_ns && a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    return fact_before(b, a) - fact_before(a, b);
}

GArray *facts_sorted(const struct query *query, uint32_t kinds)
{
    GArray *facts = g_array_new(false, false, sizeof(struct fact));
    facts_each(query, kinds, append_fact, facts);
    g_array_sort(facts, compare_facts);
    return facts;
}
