/* jfrtui FILE: the terminal viewer, or the overview where there is no terminal. */
#include "analysis/views.h"
#include "commands/input.h"
#include "commands/query_input.h"
#include "output/report.h"
#include "tui/app.h"

#include <unistd.h>

static int print_overview(struct query *query)
{
    query->progress = progress_begin("Reading");
    struct report *report = view_find("overview")->build(query, 0);
    progress_end(g_steal_pointer(&query->progress));
    output_report(stdout, FORMAT_TEXT, report, LIMIT_DEFAULT);
    report_free(report);
    return STATUS_DONE;
}

static int browse(const struct query *query, bool follow)
{
    g_autoptr(GError) error = NULL;
    if (!app_run(query->model, query->selection, follow, &error))
        return command_error(STATUS_FAILED, "%s", error->message);
    return STATUS_DONE;
}

int browse_command(int argc, char **argv)
{
    gboolean follow = false;
    g_autofree char *app = NULL;
    const GOptionEntry flags[] = {
        {"follow", 'f', 0, G_OPTION_ARG_NONE, &follow, "Keep up with a JVM that is still writing"},
        APP_FLAG(app),
        {NULL},
    };
    const struct usage usage = {
        .operands = "FILE...",
        .summary = "Browses a recording; ? lists the keys. Into a pipe, prints the overview.",
        .flags = flags,
        .selects = true,
        .min_operands = 1,
    };
    g_auto(CommandLine) line = {0};
    if (!command_line_parse(&line, &usage, argc, argv))
        return STATUS_USAGE;
    bool on_terminal = isatty(STDOUT_FILENO);
    if (follow && !on_terminal)
        return command_error(STATUS_USAGE,
                             "--follow needs a terminal; `jfrtui print --follow` feeds a pipe");
    struct query query;
    int status = query_open(&query, line.operands, follow, &line, app);
    if (status != STATUS_DONE)
        return status;
    return query_close(&query, on_terminal ? browse(&query, follow) : print_overview(&query));
}
