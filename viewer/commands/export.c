/* jfrtui export: a recording as a web page, as collapsed stacks or as a trace. */
#include "commands/input.h"
#include "commands/query_input.h"
#include "output/export/collapsed.h"
#include "output/export/html.h"
#include "output/export/trace.h"
#include "share/share.h"

enum { EXPORT_UNSAID, EXPORT_HTML, EXPORT_COLLAPSED, EXPORT_TRACE };

static const char *const formats[] = {"auto", "html", "collapsed", "trace", NULL};

struct request {
    int format;
    char *path, *events, *app;
    gboolean force, redact;
};

static int format_of(const char *path)
{
    static const struct {
        const char *ending;
        int format;
    } endings[] = {
        {".html", EXPORT_HTML},        {".htm", EXPORT_HTML},      {".json", EXPORT_TRACE},
        {".folded", EXPORT_COLLAPSED}, {".txt", EXPORT_COLLAPSED}, {".collapsed", EXPORT_COLLAPSED},
    };
    for (size_t i = 0; path && i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(path, endings[i].ending))
            return endings[i].format;
    return EXPORT_UNSAID;
}

static void write_format(FILE *out, const struct query *query, int format, const char *title)
{
    if (format == EXPORT_HTML)
        export_html(out, query, title);
    else if (format == EXPORT_COLLAPSED)
        export_collapsed(out, query);
    else
        export_trace(out, query);
}

/* Exports a redacted copy, so that no format can show what the rules drop. The copy holds only the
 * selection, and the file's name and the filters' words stay out of the output too. */
static bool write_redacted(FILE *out, const struct query *query, int format, GError **error)
{
    g_autoptr(Redaction) redaction = redaction_new(NULL, false);
    struct recording *copy = share_copy(query, redaction, error);
    if (!copy)
        return false;
    struct query redacted = {model_new(copy, model_about(query->model)->app_prefix), SELECTION_ALL,
                             .progress = query->progress};
    redacted.selection.from_ns = query->selection.from_ns;
    redacted.selection.to_ns = query->selection.to_ns;
    if (query->focus.event_type)
        redacted.focus = focus_on_type(redacted.model, query->focus.event_type);
    write_format(out, &redacted, format, "Redacted recording");
    model_free(redacted.model);
    recording_close(copy);
    return true;
}

static bool write_output(struct query *query, const struct request *request, GError **error)
{
    const struct recording *recording = model_recording(query->model);
    struct output_request output = {request->path, request->force, !request->redact, recording};
    g_autoptr(OutputFile) file = NULL;
    if (request->path && !(file = output_file_open(&output, error)))
        return false;
    FILE *out = file ? output_file_stream(file) : stdout;
    /* Progress would mix with output that goes to the same terminal. */
    struct progress unseen = {0};
    query->progress = file ? progress_begin("Exporting") : &unseen;
    bool written = true;
    if (request->redact)
        written = write_redacted(out, query, request->format, error);
    else
        write_format(out, query, request->format, recording_name(recording));
    if (file)
        progress_end(query->progress);
    query->progress = NULL;
    return written && (!file || output_file_commit(file, error));
}

static int export(struct request *request, const struct command_line *line)
{
    request->format = line->format == EXPORT_UNSAID ? format_of(request->path) : line->format;
    if (request->format == EXPORT_UNSAID)
        return command_error(STATUS_USAGE, "choose --format html, collapsed or trace");
    struct query query;
    int status = query_open(&query, line->operands, false, line, request->app);
    if (status != STATUS_DONE)
        return status;
    if (request->events)
        status = query_focus_on_type(&query, request->events);
    g_autoptr(GError) error = NULL;
    if (status == STATUS_DONE && !write_output(&query, request, &error))
        status = command_error(STATUS_FAILED, "%s", error->message);
    return query_close(&query, status);
}

int export_command(int argc, char **argv)
{
    struct request request = {0};
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.path,
         "Write to this file instead of standard output", "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &request.force, "Replace that file if it exists"},
        {"events", 0, 0, G_OPTION_ARG_FILENAME, &request.events,
         "The stacks of this type; in a trace, only its events", "TYPE"},
        {"redact", 0, 0, G_OPTION_ARG_NONE, &request.redact, "Drop private text, as share does"},
        APP_FLAG(request.app),
        {NULL},
    };
    const struct usage usage = {
        .operands = "FILE...",
        .summary = "Writes a recording in a form that other tools show.",
        .details = "Formats:\n"
                   "  html        One page with findings, timeline, flame graph and exceptions\n"
                   "  collapsed   A line for each stack, for flame graph tools\n"
                   "  trace       Trace Event JSON, for Perfetto\n"
                   "  auto        By the output's ending: .html, .collapsed or .json\n",
        .flags = flags,
        .formats = formats,
        .selects = true,
        .min_operands = 1,
    };
    g_auto(CommandLine) line = {0};
    int status =
        command_line_parse(&line, &usage, argc, argv) ? export(&request, &line) : STATUS_USAGE;
    g_free(request.path);
    g_free(request.events);
    g_free(request.app);
    return status;
}
