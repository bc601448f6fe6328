/* jfrtui share: a copy of a recording that is safe to attach to a bug report. */
#include "share/share.h"
#include "analysis/views.h"
#include "commands/input.h"
#include "commands/query_input.h"
#include "output/report.h"
#include "reader/format.h"

#include <sys/stat.h>

/* GitHub's limit for a file attached to an issue. */
enum { ATTACHMENT_BYTES = 25000000 };

static bool check_names(const struct recording *recording, char *const *keep)
{
    g_auto(GStrv) fields = redaction_field_names(recording);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_ptr_array_add(known, "messages");
    for (char **field = fields; *field; field++)
        g_ptr_array_add(known, *field);
    g_ptr_array_add(known, NULL);

    const char *const *names = (const char *const *)known->pdata;
    for (; *keep; keep++) {
        if (!g_strv_contains(names, *keep)) {
            command_unknown("field to keep", *keep, names);
            return false;
        }
    }
    return true;
}

static void print_report(struct report *report, enum format format, size_t limit)
{
    output_report(stdout, format, report, limit);
    report_free(report);
}

/* Reads the copy back, so that the summary can hold nothing that the copy lacks. */
static int print_summary(char *path, const char *app_prefix)
{
    struct query copy;
    int status = query_open(&copy, (char *[]){path, NULL}, false, &(CommandLine){0}, app_prefix);
    if (status != STATUS_DONE)
        return status;
    copy.progress = progress_begin("Summarizing");
    struct report *report = view_find("overview")->build(&copy, 0);
    progress_end(copy.progress);
    print_report(report, FORMAT_MARKDOWN, LIMIT_DEFAULT);
    fflush(stdout);
    return query_close(&copy, STATUS_DONE);
}

static void announce(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    g_autoptr(GString) size = g_string_new(NULL);
    format_bytes(size, status.st_size);
    command_error(STATUS_DONE, "wrote %s (%s)%s", path, size->str,
                  status.st_size > ATTACHMENT_BYTES
                      ? "; GitHub takes 25 MB at most, so you may want --from and --to"
                      : "");
}

int share_command(int argc, char **argv)
{
    g_autofree char *path = NULL;
    g_autofree char *app_prefix = NULL;
    g_auto(GStrv) keep_flags = NULL;
    gboolean dry_run = false;
    gboolean force = false;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
         "A .zip, .jfr, .jfr.gz or .jfr.lz4 (default: NAME-shared.zip)", "FILE"},
        {"keep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &keep_flags, "Keep this text, less credentials",
         "messages|TYPE.FIELD,..."},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run, "List the text that would stay and go"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace an existing file"},
        APP_FLAG(app_prefix),
        {0},
    };
    const struct usage usage = {
        .operands = "FILE...",
        .summary = "Writes a copy that is safe to attach to a bug report, and prints a summary to "
                   "paste there.",
        .details = "Numbers, stacks, versions and the names of classes, methods and threads stay.\n"
                   "Other text is replaced: messages, arguments, environment, paths and hosts.",
        .flags = flags,
        .selects = true,
        .min_operands = 1,
    };
    g_auto(CommandLine) line = {0};
    if (!command_line_parse(&line, &usage, argc, argv))
        return STATUS_USAGE;
    struct query query;
    int status = query_open(&query, line.operands, false, &line, NULL);
    if (status != STATUS_DONE)
        return status;

    g_autofree char *joined = keep_flags ? g_strjoinv(",", keep_flags) : g_strdup("");
    g_auto(GStrv) keep = g_strsplit(joined, ",", 0);
    if (!check_names(model_recording(query.model), keep))
        return query_close(&query, STATUS_USAGE);
    if (!path)
        path = share_default_path(model_recording(query.model));

    g_autoptr(Redaction) redaction = redaction_new((const char *const *)keep, dry_run);
    g_autoptr(GError) error = NULL;
    query.progress = progress_begin("Redacting");
    bool done = dry_run ? share_rehearse(&query, redaction, &error)
                        : share_write(&query, redaction, path, force, &error);
    progress_end(query.progress);
    if (!done)
        return query_close(&query, command_error(STATUS_FAILED, "%s", error->message));

    status = query_close(&query, STATUS_DONE);
    if (dry_run) {
        print_report(redaction_report(redaction), FORMAT_TEXT, LIMIT_NONE);
        return status;
    }
    int summary_status = print_summary(path, app_prefix);
    announce(path);
    return summary_status == STATUS_DONE ? status : summary_status;
}
