/* The event types of a recording, by category. */
#include "analysis/fact.h"
#include "analysis/reports.h"
#include "analysis/units.h"

struct count {
    const struct query *query;
    struct tally *tallies; /* by worker, then by event_index */
};

static void count_chunk(struct chunk *chunk, size_t worker, void *context)
{
    const struct count *count = context;
    struct tally *tallies =
        count->tallies + worker * recording_event_type_count(chunk_recording(chunk));
    if (selection_is_all(&count->query->selection)) {
        chunk_tally(chunk, tallies);
        return;
    }
    struct matcher *matcher = matcher_new(count->query->model, &count->query->selection);
    chunk_want_all(chunk);
    for (struct event event; chunk_next(chunk, &event);) {
        if (matcher_accepts(matcher, &event)) {
            tallies[event.type->event_index].count++;
            tallies[event.type->event_index].size_bytes += event.size_bytes;
        }
    }
    matcher_free(matcher);
}

struct tally *event_types_count(const struct query *query)
{
    struct recording *recording = query->model->recording;
    size_t type_count = recording_event_type_count(recording);
    size_t tally_count = type_count * scan_worker_count(recording);
    struct count count = {query, g_new0(struct tally, tally_count + 1)};
    scan_chunks(recording, count_chunk, &count, query->progress);
    for (size_t i = type_count; i < tally_count; i++) {
        count.tallies[i % type_count].count += count.tallies[i].count;
        count.tallies[i % type_count].size_bytes += count.tallies[i].size_bytes;
    }
    return count.tallies;
}

struct report *event_types_report(const struct query *query, int grouping)
{
    static const struct column columns[] = {
        {"type", "Type", COLUMN_CODE},
        {"count", "Count", COLUMN_COUNT},
        {"size_bytes", "Size", COLUMN_BYTES},
        {"category", "Category", COLUMN_TEXT},
    };
    struct model *model = query->model;
    g_autofree struct tally *selected =
        selection_is_all(&query->selection) ? NULL : event_types_count(query);
    const struct tally *tallies = selected ? selected : model_inventory(model, query->progress);

    struct report *report = report_new();
    struct table *table = report_add_table(report, "types", NULL, COLUMNS(columns));
    table->shown_rows = SIZE_MAX;
    double total = 0;
    for (size_t i = 0; tallies && i < recording_event_type_count(model->recording); i++) {
        const struct type *type = recording_event_type(model->recording, i);
        if (tallies[i].count == 0)
            continue;
        g_autofree char *category = g_strjoinv(" / ", (char **)type->category);
        struct row *row = table_add_row(table);
        row->focus = focus_on_type(model, type->name);
        row->explanation = type->description ? type->description : type->label;
        row->cells[0] = table_text(table, type->name);
        row->cells[1] = cell_number((double)tallies[i].count);
        row->cells[2] = cell_number((double)tallies[i].size_bytes);
        row->cells[3] = table_text(table, *category ? category : NULL);
        total += (double)tallies[i].count;
    }
    table_sort(table, 0, false);
    table_sort(table, 3, false);
    report->headline = g_strdup_printf("%s of %s", as_plural(total, "event").text,
                                       as_plural(table->rows->len, "type").text);
    return report;
}
