/* jfrtui summary: how many events of each type a recording holds. */
#include "commands/command_line.h"
#include "commands/input.h"
#include "commands/raw_selection.h"
#include "print/iso_time.h"
#include "reader/format.h"
#include "reader/safe_text.h"
#include "reader/scan.h"

#include <inttypes.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

enum { SUMMARY_TEXT, SUMMARY_JSON };

enum { WIDEST_NAME = 80 };

struct census {
    const struct raw_selection *selection;
    struct tally **by_worker;
};

struct row {
    const char *name;
    struct tally tally;
};

static void count_chunk(struct chunk *chunk, size_t worker, void *context)
{
    const struct census *census = context;
    struct tally *tallies = census->by_worker[worker];
    struct matcher *matcher = raw_selection_matcher(census->selection, worker);
    if (!matcher) {
        chunk_tally(chunk, tallies);
        return;
    }
    chunk_want_all(chunk);
    for (struct event event; chunk_next(chunk, &event);)
        if (matcher_accepts(matcher, &event)) {
            tallies[event.type->event_index].count++;
            tallies[event.type->event_index].size_bytes += event.size_bytes;
        }
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->tally.count != b->tally.count)
        return a->tally.count > b->tally.count ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* The types that have events, the most frequent first. */
static GArray *count_events(struct recording *recording, const struct raw_selection *selection)
{
    size_t worker_count = scan_worker_count(recording);
    size_t type_count = recording_event_type_count(recording);
    g_autoptr(GPtrArray) by_worker = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < worker_count; i++)
        g_ptr_array_add(by_worker, g_new0(struct tally, type_count));
    struct census census = {selection, (struct tally **)by_worker->pdata};
    struct progress *progress = progress_begin("Counting");
    scan_chunks(recording, count_chunk, &census, progress);
    progress_end(progress);

    GArray *rows = g_array_new(false, false, sizeof(struct row));
    for (size_t i = 0; i < type_count; i++) {
        struct row row = {recording_event_type(recording, i)->declared_name};
        for (size_t worker = 0; worker < worker_count; worker++) {
            row.tally.count += census.by_worker[worker][i].count;
            row.tally.size_bytes += census.by_worker[worker][i].size_bytes;
        }
        if (row.tally.count > 0)
            g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_rows);
    return rows;
}

static uint64_t total_events(const GArray *rows)
{
    uint64_t total = 0;
    for (guint i = 0; i < rows->len; i++)
        total += g_array_index(rows, struct row, i).tally.count;
    return total;
}

static char *first_version(const struct recording *recording)
{
    const struct chunk_info *first = recording_chunk(recording, 0);
    return g_strdup_printf("%d.%d", first->major, first->minor);
}

static void print_text(const struct recording *recording, const GArray *rows)
{
    g_autofree char *version = first_version(recording);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, " Version: %s\n Chunks: %zu\n Start: ", version,
                    recording_chunk_count(recording));
    g_autoptr(GDateTime) start =
        g_date_time_new_from_unix_utc(recording_start_ns(recording) / 1000000000);
    g_autofree char *date = g_date_time_format(start, "%F %T");
    g_string_append_printf(text, "%s (UTC)\n Duration: ", date);
    format_span(text, recording_end_ns(recording) - recording_start_ns(recording));
    printf("%s\n Events: %" PRIu64 "\n\n", text->str, total_events(rows));

    int width = strlen("Event Type");
    for (guint i = 0; i < rows->len; i++)
        width = MAX(width, (int)strnlen(g_array_index(rows, struct row, i).name, WIDEST_NAME));
    g_autofree char *rule = g_strnfill(width + 28, '=');
    printf(" %-*s %11s %13s\n%s\n", width, "Event Type", "Count", "Size (bytes)", rule);
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = &g_array_index(rows, struct row, i);
        g_autofree char *name = safe_text(row->name);
        printf(" %-*s %11" PRIu64 " %13" PRIu64 "\n", width, name, row->tally.count,
               row->tally.size_bytes);
    }
}

static void put_string(yajl_gen json, const char *text)
{
    g_autofree char *safe = safe_text(text);
    yajl_gen_string(json, (const unsigned char *)safe, strlen(safe));
}

static void put_integer(yajl_gen json, const char *name, int64_t number)
{
    put_string(json, name);
    yajl_gen_integer(json, number);
}

static void put_by_type(yajl_gen json, const char *name, const GArray *rows, bool sizes)
{
    put_string(json, name);
    yajl_gen_map_open(json);
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = &g_array_index(rows, struct row, i);
        put_integer(json, row->name, sizes ? row->tally.size_bytes : row->tally.count);
    }
    yajl_gen_map_close(json);
}

static void print_json(const struct recording *recording, const GArray *rows)
{
    g_autofree char *version = first_version(recording);
    g_autoptr(GString) start = g_string_new(NULL);
    iso_append_instant(start, recording_start_ns(recording), 0);
    g_auto(GStrv) damage = recording_damage(recording);

    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_map_open(json);
    put_string(json, "version");
    put_string(json, version);
    put_integer(json, "chunks", recording_chunk_count(recording));
    put_string(json, "start");
    put_string(json, start->str);
    put_integer(json, "duration_ns", recording_end_ns(recording) - recording_start_ns(recording));
    put_integer(json, "total", total_events(rows));
    put_by_type(json, "events", rows, false);
    put_by_type(json, "bytes", rows, true);
    put_string(json, "damage");
    yajl_gen_array_open(json);
    for (char **line = damage; *line; line++)
        put_string(json, *line);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);

    const unsigned char *text;
    size_t length;
    yajl_gen_get_buf(json, &text, &length);
    fwrite(text, 1, length, stdout);
    yajl_gen_free(json);
}

int summary_command(int argc, char **argv)
{
    const struct usage usage = {
        .operands = "FILE...",
        .summary = "Counts the events of each type, and the bytes that they take.",
        .formats = (const char *const[]){"text", "json", NULL},
        .selects = true,
        .min_operands = 1,
    };
    g_auto(CommandLine) line = {0};
    if (!command_line_parse(&line, &usage, argc, argv))
        return STATUS_USAGE;
    struct recording *recording = input_open(line.operands, false);
    if (!recording)
        return STATUS_FAILED;
    struct raw_selection *selection = raw_selection_new(recording, &line);
    if (!selection)
        return input_close(recording, STATUS_USAGE);
    g_autoptr(GArray) rows = count_events(recording, selection);
    raw_selection_free(selection);
    (line.format == SUMMARY_JSON ? print_json : print_text)(recording, rows);
    return input_close(recording, STATUS_DONE);
}
