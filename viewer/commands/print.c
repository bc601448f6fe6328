/* jfrtui print: raw events, of a finished recording or as they are written. */
#include "commands/command_line.h"
#include "commands/input.h"
#include "commands/raw_selection.h"
#include "commands/type_filter.h"
#include "print/printer.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_STACK_DEPTH = 5, FOLLOW_INTERVAL_MS = 100, PIPE_BYTES = 1 << 20 };

struct job {
    struct recording *recording;
    const struct type_filter *filter;
    bool following;
    struct matcher *matcher;
    struct printer *printer;
    GError *error;
};

static bool is_selected(void *matcher, const struct event *event)
{
    return matcher_accepts(matcher, event);
}

static void print_chunk(struct job *job, size_t index)
{
    struct chunk *chunk = chunk_open(job->recording, index);
    if (chunk_skip_seen(chunk)) {
        const struct schema *schema = chunk_schema(chunk);
        for (uint32_t i = 0; i < schema->type_count; i++)
            if (type_filter_accepts(job->filter, &schema->types[i]))
                chunk_want(chunk, &schema->types[i]);
        printer_print_chunk(job->printer, chunk, job->matcher ? is_selected : NULL, job->matcher,
                            &job->error);
    }
    chunk_close(chunk);
}

static int compare_starts(const void *left, const void *right, void *recording)
{
    int64_t a = recording_chunk(recording, *(const size_t *)left)->start_ns;
    int64_t b = recording_chunk(recording, *(const size_t *)right)->start_ns;
    return (a > b) - (a < b);
}

/* Chunks are in the file's order, as the JDK has them, but a feed should be in that of time. */
static void print_unseen(struct job *job, struct progress *progress)
{
    size_t count = recording_chunk_count(job->recording);
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        g_array_append_val(order, i);
        progress->total_bytes += recording_chunk(job->recording, i)->size_bytes;
    }
    if (job->following)
        g_array_sort_with_data(order, compare_starts, job->recording);
    for (size_t i = 0; i < count && !job->error; i++) {
        size_t index = g_array_index(order, size_t, i);
        print_chunk(job, index);
        progress->done_bytes += recording_chunk(job->recording, index)->size_bytes;
    }
}

/* On a terminal or through a pager, progress would be drawn among the events. */
static void print_all(struct job *job)
{
    struct stat status;
    bool to_file = fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    struct progress *progress = to_file ? progress_begin("Printing") : NULL;
    print_unseen(job, progress ? progress : &(struct progress){0});
    if (progress)
        progress_end(progress);
}

/* Waiting on the output notices a closed pipe even while no event comes. */
static void follow(struct job *job)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    while (!job->error && recording_is_live(job->recording) &&
           poll(&output, 1, FOLLOW_INTERVAL_MS) <= 0)
        if (recording_refresh(job->recording))
            print_unseen(job, &(struct progress){0});
}

static int run(struct job *job, const struct command_line *line, enum print_style style,
               int stack_depth)
{
    if (!type_filter_check(job->filter, job->recording)) {
        if (!job->following || !recording_is_live(job->recording))
            return STATUS_USAGE;
        command_error(STATUS_DONE, "following anyway, as the recording may yet declare it");
    }
    struct raw_selection *selection = raw_selection_new(job->recording, line);
    if (!selection)
        return STATUS_USAGE;
    job->matcher = raw_selection_matcher(selection, 0);
    /* A larger pipe lets its reader work while the next events are formatted. */
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
    job->printer = printer_new(stdout, style, stack_depth);
    print_all(job);
    if (job->following)
        follow(job);
    printer_free(job->printer);
    raw_selection_free(selection);
    g_autoptr(GError) error = job->error;
    clearerr(stdout);
    return error ? command_error(STATUS_FAILED, "%s", error->message) : STATUS_DONE;
}

int print_command(int argc, char **argv)
{
    g_auto(TypeFilter) filter = {0};
    gboolean json = false, jsonl = false, following = false;
    int stack_depth = DEFAULT_STACK_DEPTH;
    const GOptionEntry flags[] = {
        TYPE_FILTER_FLAGS(&filter),
        {"stack-depth", 0, 0, G_OPTION_ARG_INT, &stack_depth, "Frames of each stack (5)", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "One JSON document, as `jfr print --json`"},
        {"jsonl", 0, 0, G_OPTION_ARG_NONE, &jsonl, "One event a line, as JSON"},
        {"follow", 0, 0, G_OPTION_ARG_NONE, &following, "Go on until the recording ends"},
        {0},
    };
    const struct usage usage = {
        .operands = "FILE...",
        .summary = "Prints a recording's events, as the JDK's `jfr print` does.",
        .flags = flags,
        .formats = (const char *const[]){"text", "json", "jsonl", NULL},
        .selects = true,
        .min_operands = 1,
    };
    g_auto(CommandLine) line = {0};
    if (!command_line_parse(&line, &usage, argc, argv))
        return STATUS_USAGE;
    if (stack_depth < 0)
        return command_error(STATUS_USAGE, "--stack-depth must be 0 or more");
    if (json + jsonl + (line.format != PRINT_TEXT) > 1)
        return command_error(STATUS_USAGE, "choose one of --json, --jsonl and --format");

    struct job job = {input_open(line.operands, following), &filter, following};
    if (!job.recording)
        return STATUS_FAILED;
    enum print_style style = json    ? PRINT_JSON
                             : jsonl ? PRINT_JSONL
                                     : (enum print_style)line.format;
    return input_close(job.recording, run(&job, &line, style, stack_depth));
}
