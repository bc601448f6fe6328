/* jfrtui diff BEFORE AFTER: what changed, and whether that is a regression. */
#include "analysis/diff.h"

#include "commands/input.h"
#include "commands/limit_flag.h"
#include "commands/query_input.h"

static const char details[] =
    "--fail-on takes a topic and the growth that it is allowed, and may be repeated:\n"
    "  startup=10%      the time to the last start-up phase; also as 200ms\n"
    "  exceptions=5     the number of exceptions; also as 10%\n"
    "  deopts=20%       the compilations lost\n"
    "  depth=100        the deepest stack\n"
    "  pauses=50ms      the time paused\n"
    "  methods=10%      any one method's share of the running time, in points\n"
    "  exceptions=new   any row that BEFORE lacks; for any topic\n"
    "The exit status is 1 if a limit is passed, or if a recording lacks its topic.\n";

static bool parse_gates(char **flags, GArray *gates)
{
    for (; flags && *flags; flags++) {
        g_auto(GStrv) rules = g_strsplit(**flags ? *flags : ",", ",", -1);
        for (char **rule = rules; *rule; rule++) {
            struct gate gate;
            g_autoptr(GError) error = NULL;
            if (!gate_parse(*rule, &gate, &error)) {
                command_error(STATUS_USAGE, "%s", error->message);
                return false;
            }
            g_array_append_val(gates, gate);
        }
    }
    return true;
}

static int compare(struct query *before, struct query *after, const GArray *gates,
                   enum format format, size_t limit)
{
    before->progress = after->progress = progress_begin("Reading");
    struct diff *diff = diff_new(before, after);
    progress_end(before->progress);
    output_report(stdout, format, diff_report(diff), limit);
    fflush(stdout);

    int status = STATUS_DONE;
    for (guint i = 0; i < gates->len; i++) {
        g_autofree char *failure = gate_check(diff, &g_array_index(gates, struct gate, i));
        if (failure)
            status = command_error(STATUS_FAILED, "--fail-on %s", failure);
    }
    diff_free(diff);
    return status;
}

int diff_command(int argc, char **argv)
{
    g_auto(GStrv) fail_on = NULL;
    g_autofree char *app = NULL;
    int limit = -1;
    const GOptionEntry flags[] = {
        {"fail-on", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &fail_on, "Fail on a regression; see below",
         "TOPIC[=LIMIT]"},
        LIMIT_FLAG(limit),
        APP_FLAG(app),
        {NULL},
    };
    struct usage usage = {
        "BEFORE AFTER",   "Show what changed between two recordings, largest first.",
        details,          flags,
        format_names,     .selects = true,
        .min_operands = 2};
    g_auto(CommandLine) line = {0};
    g_autoptr(GArray) gates = g_array_new(false, false, sizeof(struct gate));
    if (!command_line_parse(&line, &usage, argc, argv) || !parse_gates(fail_on, gates))
        return STATUS_USAGE;
    if (line.operand_count > 2)
        return command_error(STATUS_USAGE, "diff compares two recordings, not %d",
                             line.operand_count);

    struct query before, after;
    int status = query_open(&before, (char *[]){line.operands[0], NULL}, false, &line, app);
    if (status != STATUS_DONE)
        return status;
    status = query_open(&after, (char *[]){line.operands[1], NULL}, false, &line, app);
    if (status == STATUS_DONE)
        status = query_close(&after,
                             compare(&before, &after, gates, line.format, limit_from_flag(limit)));
    return query_close(&before, status);
}
