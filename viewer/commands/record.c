/* jfrtui record: its flags are the agent's options. */
#include "commands/command_line.h"
#include "options.h"
#include "record/agent.h"
#include "record/attach.h"
#include "record/launch.h"
#include "record/outcome.h"

#include <glib/gstdio.h>

typedef struct request {
    CommandLine line;
    char **values; /* for each row of option_table, or NULL */
    size_t value_count;
    int pid;
    gboolean stop, open;
} Request;

static void request_clear(struct request *request)
{
    command_line_clear(&request->line);
    for (size_t i = 0; i < request->value_count; i++)
        g_free(request->values[i]);
    g_free(request->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool is_file_option(const struct option_info *option)
{
    return option->offset == offsetof(struct options, file);
}

static bool parse_request(struct request *request, int argc, char **argv)
{
    while (option_table[request->value_count].name)
        request->value_count++;
    request->values = g_new0(char *, request->value_count);

    const GOptionEntry own[] = {
        {"pid", 'p', 0, G_OPTION_ARG_INT, &request->pid, "Attach to this running JVM", "PID"},
        {"stop", 0, 0, G_OPTION_ARG_NONE, &request->stop,
         "With --pid, end a recording that is under way"},
        {"open", 0, 0, G_OPTION_ARG_NONE, &request->open, "Open the recording when it ends"},
    };
    g_autoptr(GArray) flags = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_array_append_vals(flags, own, G_N_ELEMENTS(own));
    for (size_t i = 0; i < request->value_count; i++) {
        const struct option_info *option = &option_table[i];
        char *help = *option->initial ? g_strdup_printf("%s [%s]", option->help, option->initial)
                                      : g_strdup(option->help);
        g_ptr_array_add(texts, help);
        GOptionEntry flag = {.long_name = option->name,
                             .short_name = is_file_option(option) ? 'o' : 0,
                             .arg = G_OPTION_ARG_FILENAME,
                             .arg_data = &request->values[i],
                             .description = help,
                             .arg_description = option->values};
        g_array_append_val(flags, flag);
    }
    const struct usage usage = {
        .operands = "-- COMMAND... | --pid PID",
        .summary = "Record every JVM that COMMAND starts, or one that is running.",
        .details = "The same options go to the agent: java -agentpath:" AGENT_NAME
                   "=file=app.jfr,interval=5ms\nThe exit status is that of COMMAND.",
        .flags = (const GOptionEntry *)flags->data,
    };
    return command_line_parse(&request->line, &usage, argc, argv);
}

/* Absolute, since the JVM may work in another directory. */
static char *absolute_pattern(const char *pattern)
{
    if (g_path_is_absolute(pattern))
        return g_strdup(pattern);
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GString) folder = g_string_new(here);
    g_string_replace(folder, "%", "%%", 0);
    return g_build_filename(folder->str, pattern, NULL);
}

static void open_largest(const GPtrArray *files)
{
    char *largest = NULL;
    off_t most = -1;
    for (guint i = 0; i < files->len; i++) {
        GStatBuf status;
        if (g_stat(files->pdata[i], &status) == 0 && status.st_size > most) {
            most = status.st_size;
            largest = files->pdata[i];
        }
    }
    if (largest)
        commands_run(2, (char *[]){"jfrtui", largest, NULL});
}

static int record(const struct request *request, const struct options *options, GString *given)
{
    g_autofree char *pattern = absolute_pattern(options->file);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    int wait_status = 0;
    if (request->pid) {
        attach_record(request->pid, pattern, given->str, files, &error);
    } else {
        agent_append_option(given, "file", pattern);
        launch_record(request->line.operands, given->str, files, &wait_status, &error);
    }

    if (error)
        command_error(STATUS_FAILED, "%s", error->message);
    else if (!files->len)
        command_error(STATUS_FAILED, "nothing was recorded; did the command start a JVM that sees "
                                     "JAVA_TOOL_OPTIONS? For a daemon or a container, use --pid");
    for (guint i = 0; i < files->len; i++) {
        outcome_file(files->pdata[i]);
        if (options->depth == DEPTH_EXACT)
            outcome_depth(files->pdata[i]);
    }
    if (request->open)
        open_largest(files);
    return request->pid && error ? STATUS_FAILED : launch_exit_alike(wait_status);
}

int record_command(int argc, char **argv)
{
    g_auto(Request) request = {0};
    if (!parse_request(&request, argc, argv))
        return STATUS_USAGE;
    if (request.pid < 0 || !request.pid == !request.line.operand_count ||
        (request.stop && !request.pid))
        return command_error(STATUS_USAGE, "give either `-- COMMAND` or `--pid PID`");
    g_autoptr(GError) error = NULL;
    if (request.stop)
        return attach_stop(request.pid, &error)
                   ? STATUS_DONE
                   : command_error(STATUS_FAILED, "%s", error->message);

    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GString) without_file = g_string_new(NULL);
    for (size_t i = 0; i < request.value_count; i++) {
        if (request.values[i])
            agent_append_option(all, option_table[i].name, request.values[i]);
        if (request.values[i] && !is_file_option(&option_table[i]))
            agent_append_option(without_file, option_table[i].name, request.values[i]);
    }
    struct options options;
    char wrong[OPTION_ERROR_BYTES];
    if (!options_parse(all->str, &options, wrong))
        return command_error(STATUS_USAGE, "%s", wrong);
    return record(&request, &options, without_file);
}
