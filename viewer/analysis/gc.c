/* Garbage collections: why they ran, how long they stopped the program, and what they freed. */
#include "analysis/coverage.h"
#include "analysis/groups.h"
#include "analysis/reports.h"
#include "analysis/units.h"

static struct key key_cause(struct model *model, const struct fact *fact)
{
    return (struct key){fact->word, fact->detail};
}

static struct key key_collection(struct model *model, const struct fact *fact)
{
    return (struct key){fact->id, fact->time_ns};
}

static struct key key_heap(struct model *model, const struct fact *fact)
{
    return (struct key){fact->id, fact->flags & FLAG_AFTER_GC};
}

static struct cell heap_used(const struct groups *heaps, uint32_t collection, enum fact_flag when)
{
    const struct group *heap = groups_find(heaps, (struct key){collection, when});
    return heap ? cell_number((double)heap->example.amount) : (struct cell){0};
}

static struct cell word_cell(const struct model *model, struct table *table, uint32_t word)
{
    return table_text(table, word ? recording_word(model->recording, word) : NULL);
}

static void list_collections(const struct query *query, const GArray *collections,
                             struct report *report)
{
    static const struct column columns[] = {
        {"paused_ns", "Paused", COLUMN_DURATION},      {"time_ns", "At", COLUMN_TIME},
        {"collector", "Collector", COLUMN_TEXT},       {"cause", "Cause", COLUMN_TEXT},
        {"before_bytes", "Heap before", COLUMN_BYTES}, {"after_bytes", "After", COLUMN_BYTES},
    };
    struct table *table = report_add_table(report, "collections", NULL, COLUMNS(columns));
    struct query whole = query_whole(query);
    struct groups *heaps = groups_collect(&whole, (struct grouping){KIND(FACT_HEAP), key_heap});
    for (guint i = 0; i < collections->len; i++) {
        const struct fact *gc = &g_array_index(collections, struct fact, i);
        struct row *row = table_add_row(table);
        row->focus = (struct focus){KIND(FACT_GC), .key_of = key_collection,
                                    .key = key_collection(NULL, gc)};
        row->cells[0] = cell_number((double)gc->amount);
        row->cells[1] = cell_number((double)gc->time_ns);
        row->cells[2] = word_cell(query->model, table, gc->word);
        row->cells[3] = word_cell(query->model, table, gc->detail);
        row->cells[4] = heap_used(heaps, gc->id, 0);
        row->cells[5] = heap_used(heaps, gc->id, FLAG_AFTER_GC);
    }
    groups_free(heaps);
}

static void sum_causes(const struct query *query, const GArray *collections, struct report *report)
{
    static const struct column columns[] = {
        {"paused_ns", "Paused", COLUMN_DURATION},
        {"count", "Count", COLUMN_COUNT},
        {"longest_ns", "Longest", COLUMN_DURATION},
        {"collector", "Collector", COLUMN_TEXT},
        {"cause", "Cause", COLUMN_TEXT},
    };
    struct table *table = report_add_table(report, "collections", NULL, COLUMNS(columns));
    struct groups *causes = groups_new((struct grouping){KIND(FACT_GC), key_cause});
    struct groups *longest = groups_new(causes->grouping);
    for (guint i = 0; i < collections->len; i++) {
        struct fact gc = g_array_index(collections, struct fact, i);
        double paused_ns = (double)gc.amount;
        gc.amount = 1;
        groups_add(causes, key_cause(NULL, &gc), &gc, paused_ns);
        struct group *peak = groups_add(longest, key_cause(NULL, &gc), &gc, 0);
        peak->weight = MAX(peak->weight, paused_ns);
    }
    groups_finish(causes);
    for (guint i = 0; i < causes->list->len; i++) {
        const struct group *cause = groups_at(causes, i);
        struct row *row = groups_add_row(causes, cause, table);
        row->cells[0] = cell_number(cause->weight);
        row->cells[1] = cell_number(cause->count);
        row->cells[2] = cell_number(groups_find(longest, cause->key)->weight);
        row->cells[3] = word_cell(query->model, table, cause->example.word);
        row->cells[4] = word_cell(query->model, table, cause->example.detail);
    }
    groups_free(longest);
    groups_free(causes);
}

struct report *gc_report(const struct query *query, int grouping)
{
    facts_prepare(query, KIND(FACT_GC) | KIND(FACT_HEAP));
    g_autoptr(GArray) all = facts_sorted(query, KIND(FACT_GC));
    g_autoptr(GArray) collections = g_array_new(false, false, sizeof(struct fact));
    double paused_ns = 0;
    for (guint i = 0; i < all->len; i++) {
        const struct fact *gc = &g_array_index(all, struct fact, i);
        const struct recording *recording = query->model->recording;
        if (selection_has_text(&query->selection, recording_word(recording, gc->word)) ||
            selection_has_text(&query->selection, recording_word(recording, gc->detail))) {
            g_array_append_vals(collections, gc, 1);
            paused_ns += (double)gc->amount;
        }
    }

    struct report *report = report_new();
    if (grouping == GC_BY_COLLECTION)
        list_collections(query, collections, report);
    else
        sum_causes(query, collections, report);
    bool incomplete = coverage_check(query, TOPIC_GC, report);
    report->headline = g_strdup_printf(
        "%s%s, which paused the program for %s", incomplete && collections->len ? "at least " : "",
        as_plural(collections->len, "collection").text, as_duration(paused_ns).text);
    if (collections->len == 0)
        coverage_note_empty(query, TOPIC_GC, report);
    return report;
}
