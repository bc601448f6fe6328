/* jfrtui repair: all that can be read of a recording, as a file that the JDK and JMC read too. */
#include "commands/input.h"
#include "commands/query_input.h"
#include "share/share.h"

int repair_command(int argc, char **argv)
{
    g_autofree char *path = NULL;
    gboolean force = false;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The file to write (required)", "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace an existing file"},
        {0},
    };
    const struct usage usage = {
        .operands = "FILE... -o FILE",
        .summary = "Rewrites a killed JVM's repository, a cut file or joined files, so that the "
                   "JDK and JMC read them.",
        .details = "All text is kept. To remove what is private, use `jfrtui share`.",
        .flags = flags,
        .selects = true,
        .min_operands = 1,
    };
    g_auto(CommandLine) line = {0};
    if (!command_line_parse(&line, &usage, argc, argv))
        return STATUS_USAGE;
    if (!path)
        return command_error(STATUS_USAGE, "name the file to write with -o");
    struct query query;
    int status = query_open(&query, line.operands, false, &line, NULL);
    if (status != STATUS_DONE)
        return status;

    g_autoptr(GError) error = NULL;
    query.progress = progress_begin("Repairing");
    bool done = share_write(&query, NULL, path, force, &error);
    progress_end(query.progress);
    return query_close(&query,
                       done ? STATUS_DONE : command_error(STATUS_FAILED, "%s", error->message));
}
