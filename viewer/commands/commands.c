#include "commands/commands.h"

#include "commands/command_line.h"

#include <stdio.h>

/* The row without a name takes whatever is not a command: `jfrtui FILE`. */
static const struct command {
    const char *name;
    const char *operands;
    const char *help;
    int (*run)(int argc, char **argv);
} commands[] = {
    {NULL, "FILE", "Browse a recording; into a pipe, print its overview", browse_command},
    {"record", "-- COMMAND", "Record a command, or with --pid a running JVM", record_command},
    {"view", "NAME FILE", "Print one view as text, Markdown, CSV or JSON", view_command},
    {"share", "FILE [-o OUT]", "Cut, redact and compress for a bug report", share_command},
    {"repair", "FILE -o OUT", "Rewrite a damaged file for the JDK and JMC", repair_command},
    {"diff", "BEFORE AFTER", "Show what changed between two recordings", diff_command},
    {"summary", "FILE...", "Count the events of each type", summary_command},
    {"metadata", "FILE...", "List the types, with their fields and units", metadata_command},
    {"print", "FILE...", "Print events as text or JSON", print_command},
    {"export", "FILE...", "Write a web page, collapsed stacks or a trace", export_command},
};

static void print_help(FILE *out)
{
    fputs("Record a JVM into a JFR file, and browse any JFR file in a terminal.\n\nUsage:\n", out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const struct command *command = &commands[i];
        g_autofree char *form = command->name
                                    ? g_strjoin(" ", command->name, command->operands, NULL)
                                    : g_strdup(command->operands);
        fprintf(out, "  jfrtui %-24s %s\n", form, command->help);
    }
    fputs("\nFILE may be compressed, a JVM's repository folder, or - for standard input.\n"
          "`jfrtui COMMAND --help` lists a command's flags; `jfrtui --version` gives the version.\n"
          "Exit status: 0 done, 1 failed, 2 wrong usage, 3 the input was damaged.\n",
          out);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_strcmp0(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static int run(const struct command *command, int argc, char **argv)
{
    g_autofree char *title = g_strjoin(" ", "jfrtui", command->name, NULL);
    g_set_prgname(title);
    return command->run(argc, argv);
}

/* A first word that is no command is a file, unless it looks more like a misspelt command. */
static int run_unnamed(int argc, char **argv)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i].name)
            names[count++] = commands[i].name;

    const char *word = argv[1];
    bool is_file = strpbrk(word, "./") || word[0] == '-' || g_file_test(word, G_FILE_TEST_EXISTS);
    const struct command *unnamed = find_command(NULL);
    if (unnamed && (is_file || (argc == 2 && !nearest_name(word, names))))
        return run(unnamed, argc, argv);
    return command_unknown("command", word, names);
}

int commands_run(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    const char *word = argv[1];
    if (g_str_equal(word, "--version") || g_str_equal(word, "version")) {
        puts("jfrtui " JFRTUI_VERSION);
        return STATUS_DONE;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, word)) {
        const struct command *topic = argc > 2 ? find_command(argv[2]) : NULL;
        if (topic)
            return run(topic, 2, (char *[]){argv[2], "--help", NULL});
        print_help(stdout);
        return STATUS_DONE;
    }
    const struct command *command = find_command(word);
    return command ? run(command, argc - 1, argv + 1) : run_unnamed(argc, argv);
}
