#include "commands/command_line.h"

#include "reader/safe_text.h"

#include <stdio.h>

enum { MOST_NAMES_LISTED = 24 };

int command_error(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = safe_text(message);
    fprintf(stderr, "jfrtui: %s\n", safe);
    return status;
}

/* Edits from one to the other, ignoring case. Swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b) + 1;
    g_autofree size_t *rows = g_new0(size_t, 3 * width);
    size_t *older = rows, *above = rows + width, *row = rows + 2 * width;
    for (size_t j = 0; j < width; j++)
        above[j] = j;
    for (size_t i = 1; a[i - 1]; i++) {
        row[0] = i;
        for (size_t j = 1; j < width; j++) {
            bool same = g_ascii_tolower(a[i - 1]) == g_ascii_tolower(b[j - 1]);
            row[j] = MIN(above[j - 1] + !same, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], older[j - 2] + 1);
        }
        size_t *spare = older;
        older = above;
        above = row;
        row = spare;
    }
    return above[width - 1];
}

const char *nearest_name(const char *name, const char *const *names)
{
    const char *nearest = NULL;
    size_t length = strlen(name);
    size_t least = length / 3 + 2;
    for (; *names; names++) {
        const char *dot = strrchr(*names, '.');
        size_t distance = edit_distance(name, *names);
        if (dot)
            distance = MIN(distance, edit_distance(name, dot + 1));
        if (length >= 3 && strcasestr(*names, name))
            distance = MIN(distance, 2);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest;
}

int command_unknown(const char *what, const char *name, const char *const *names)
{
    const char *nearest = nearest_name(name, names);
    if (nearest)
        return command_error(STATUS_USAGE, "unknown %s '%s'; did you mean '%s'?", what, name,
                             nearest);
    if (!names[0] || g_strv_length((char **)names) > MOST_NAMES_LISTED)
        return command_error(STATUS_USAGE, "unknown %s '%s'", what, name);
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return command_error(STATUS_USAGE, "unknown %s '%s'; choose from %s", what, name, list);
}

static void add_flags(GOptionContext *context, GPtrArray *names, const GOptionEntry *flags)
{
    g_option_context_add_main_entries(context, flags, NULL);
    for (; flags->long_name; flags++)
        g_ptr_array_add(names, g_strconcat("--", flags->long_name, NULL));
}

/* GOption leaves unknown flags among the operands, so that the nearest name can be suggested. */
static bool take_operands(struct command_line *line, char **words, const char *const *flag_names)
{
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    for (; *words && !g_str_equal(*words, "--"); words++) {
        if ((*words)[0] == '-' && (*words)[1]) {
            g_autofree char *flag = g_strndup(*words, strcspn(*words, "="));
            command_unknown("flag", flag, flag_names);
            return false;
        }
        g_strv_builder_add(operands, *words);
    }
    if (*words)
        g_strv_builder_addv(operands, (const char **)words + 1);
    line->operands = g_strv_builder_end(operands);
    line->operand_count = g_strv_length(line->operands);
    return true;
}

static bool take_format(struct command_line *line, const char *const *formats, const char *format)
{
    for (line->format = 0; formats[line->format]; line->format++)
        if (g_str_equal(formats[line->format], format))
            return true;
    command_unknown("format", format, formats);
    return false;
}

bool command_line_parse(struct command_line *line, const struct usage *usage, int argc, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
    g_option_context_set_summary(context, usage->summary);
    g_option_context_set_description(context, usage->details);
    g_option_context_set_ignore_unknown_options(context, true);

    /* Filename arguments are taken as bytes; string ones would be refused in the C locale. */
    g_autofree char *format = NULL;
    g_autofree char *formats = usage->formats ? g_strjoinv(", ", (char **)usage->formats) : NULL;
    const GOptionEntry format_flags[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, formats, "FORMAT"},
        {0},
    };
    const GOptionEntry selection_flags[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &line->from,
         "Start at 1.5s, -30s (before the end) or 14:03:07", "TIME"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &line->to, "End at this time", "TIME"},
        {"thread", 0, 0, G_OPTION_ARG_FILENAME, &line->thread, "Only this thread's events", "NAME"},
        {"grep", 0, 0, G_OPTION_ARG_FILENAME, &line->grep, "Only events that mention this", "TEXT"},
        {0},
    };
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (usage->flags)
        add_flags(context, names, usage->flags);
    if (usage->formats)
        add_flags(context, names, format_flags);
    if (usage->selects)
        add_flags(context, names, selection_flags);
    g_ptr_array_add(names, g_strdup("--help"));
    g_ptr_array_add(names, NULL);

    /* GOption sometimes removes "--" and sometimes not, so it sees only what comes before. */
    int flag_count = 1;
    while (flag_count < argc && !g_str_equal(argv[flag_count], "--"))
        flag_count++;
    int rest_count = argc - flag_count;
    g_autofree char **words = g_memdup2(argv, (argc + 1) * sizeof *argv);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &flag_count, &words, &error)) {
        command_error(STATUS_USAGE, "%s", error->message);
        return false;
    }
    memcpy(words + flag_count, argv + argc - rest_count, rest_count * sizeof *argv);
    words[flag_count + rest_count] = NULL;

    if (!take_operands(line, words + 1, (const char *const *)names->pdata))
        return false;
    if (format && usage->formats && !take_format(line, usage->formats, format))
        return false;
    if (line->operand_count < usage->min_operands) {
        command_error(STATUS_USAGE, "usage: %s [FLAGS] %s (--help lists the flags)",
                      g_get_prgname(), usage->operands);
        return false;
    }
    return true;
}

void command_line_clear(struct command_line *line)
{
    g_strfreev(line->operands);
    g_free(line->from);
    g_free(line->to);
    g_free(line->thread);
    g_free(line->grep);
}
