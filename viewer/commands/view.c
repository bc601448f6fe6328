/* jfrtui view NAME FILE: one analysis, or the events of one type, as a table. */
#include "analysis/event_list.h"
#include "analysis/units.h"
#include "analysis/views.h"
#include "commands/input.h"
#include "commands/limit_flag.h"
#include "commands/query_input.h"

enum { PAGE_ROWS = 2048 };

struct request {
    const struct view *view; /* NULL for an event type */
    const char *name;
    int grouping;
    const char *events; /* flame's --events */
    enum format format;
    size_t limit;
};

static void print_report(const struct query *query, const struct request *request,
                         struct report *report)
{
    g_autofree char *selection = selection_describe(&query->selection);
    if (*selection) {
        g_autofree char *headline = report->headline;
        report->headline =
            g_strdup_printf("%s%s[%s]", headline ? headline : "", headline ? "   " : "", selection);
    }
    output_report(stdout, request->format, report, request->limit);
    report_free(report);
}

static int show_view(struct query *query, const struct request *request)
{
    if (request->events && query_focus_on_type(query, request->events) != STATUS_DONE)
        return STATUS_USAGE;
    query->progress = progress_begin("Reading");
    struct report *report = request->view->build(query, request->grouping);
    progress_end(g_steal_pointer(&query->progress));
    print_report(query, request, report);
    return STATUS_DONE;
}

/* Goes through the chunks in time order, holding one chunk's list at a time. */
struct pager {
    const struct query *query;
    GArray *chunks; /* size_t */
    guint next_chunk;
    struct event_list *list;
    size_t next_row;
};

static int earlier_chunk(const void *left, const void *right, void *recording)
{
    int64_t a = recording_chunk(recording, *(const size_t *)left)->start_ns;
    int64_t b = recording_chunk(recording, *(const size_t *)right)->start_ns;
    return (a > b) - (a < b);
}

static struct table *next_page(void *context)
{
    struct pager *pager = context;
    while (pager->next_row >= event_list_length(pager->list)) {
        if (pager->next_chunk == pager->chunks->len)
            return NULL;
        event_list_free(pager->list);
        pager->list = event_list_of_chunk(
            pager->query, g_array_index(pager->chunks, size_t, pager->next_chunk++));
        pager->next_row = 0;
    }
    pager->next_row += PAGE_ROWS;
    return event_list_page(pager->list, pager->next_row - PAGE_ROWS, PAGE_ROWS);
}

static void print_all_events(const struct query *query, const struct request *request)
{
    struct recording *recording = model_recording(query->model);
    struct pager pager = {query, g_array_new(false, false, sizeof(size_t)), .next_chunk = 1};
    for (size_t i = 0; i < recording_chunk_count(recording); i++)
        g_array_append_val(pager.chunks, i);
    g_array_sort_with_data(pager.chunks, earlier_chunk, recording);
    pager.list = event_list_of_chunk(query, g_array_index(pager.chunks, size_t, 0));

    struct report *report = report_new();
    report->headline = g_strdup(query->focus.event_type);
    g_ptr_array_add(report->tables, event_list_page(pager.list, 0, 0));
    output_pages(stdout, request->format, report, next_page, &pager);
    report_free(report);
    event_list_free(pager.list);
    g_array_unref(pager.chunks);
}

static void print_first_events(struct query *query, const struct request *request, size_t limit)
{
    query->progress = progress_begin("Reading");
    struct event_list *list = event_list_new(query, limit);
    progress_end(g_steal_pointer(&query->progress));
    struct report *report = report_new();
    uint64_t total = event_list_total(list);
    report->headline =
        g_strdup_printf("%s: %s", query->focus.event_type, as_plural((double)total, "event").text);
    g_ptr_array_add(report->tables, event_list_page(list, 0, limit));
    if (total > limit)
        report_note(report, "These are the first %s; --limit 0 shows all.",
                    as_count((double)limit).text);
    event_list_free(list);
    print_report(query, request, report);
}

static int show_events(struct query *query, const struct request *request)
{
    if (query_focus_on_name(query, request->name) != STATUS_DONE)
        return STATUS_USAGE;
    size_t limit =
        request->limit == LIMIT_DEFAULT ? output_default_limit(request->format) : request->limit;
    if (limit == LIMIT_NONE)
        print_all_events(query, request);
    else
        print_first_events(query, request, limit);
    return STATUS_DONE;
}

static char *describe_views(void)
{
    GString *text = g_string_new("Views:\n");
    for (const struct view *view = views; view->name; view++) {
        g_string_append_printf(text, "  %-13s %s\n", view->name, view->summary);
        g_autofree char *groupings =
            view->groupings ? g_strjoinv("|", (char **)view->groupings) : NULL;
        if (groupings)
            g_string_append_printf(text, "  %-13s   --by %s\n", "", groupings);
    }
    g_string_append_printf(text, "  %-13s %s\n", "TYPE",
                           "The events of a type, such as jdk.ThreadPark or ThreadPark");
    return g_string_free(text, false);
}

static int check_flags(struct request *request, const char *by)
{
    if (request->events && request->view != view_find("flame"))
        return command_error(STATUS_USAGE, "--events goes with the view flame");
    if (!by)
        return STATUS_DONE;
    /* A name that is no view is taken for a type, until the recording says that it is none. */
    if (!request->view || !request->view->groupings)
        return command_error(STATUS_USAGE, "'%s' is not a view that takes --by", request->name);
    request->grouping = view_grouping(request->view, by);
    return request->grouping < 0 ? command_unknown("--by", by, request->view->groupings)
                                 : STATUS_DONE;
}

int view_command(int argc, char **argv)
{
    g_autofree char *by = NULL, *events = NULL, *app = NULL;
    int limit = -1;
    const GOptionEntry flags[] = {
        {"by", 0, 0, G_OPTION_ARG_FILENAME, &by, "How to group the rows; see below", "KEY"},
        {"events", 0, 0, G_OPTION_ARG_FILENAME, &events, "The event type for flame", "TYPE"},
        LIMIT_FLAG(limit),
        APP_FLAG(app),
        {NULL},
    };
    g_autofree char *details = describe_views();
    struct usage usage = {"NAME FILE...",   "Print one view of a recording.",
                          details,          flags,
                          format_names,     .selects = true,
                          .min_operands = 2};
    g_auto(CommandLine) line = {0};
    if (!command_line_parse(&line, &usage, argc, argv))
        return STATUS_USAGE;

    struct request request = {view_find(line.operands[0]), line.operands[0], .events = events,
                              .format = line.format, .limit = limit_from_flag(limit)};
    struct query query;
    int status = check_flags(&request, by);
    if (status == STATUS_DONE)
        status = query_open(&query, line.operands + 1, false, &line, app);
    if (status != STATUS_DONE)
        return status;
    return query_close(&query, (request.view ? show_view : show_events)(&query, &request));
}
