#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT_FIELD(field) offsetof(struct options, field)
#define SECOND 1000000000LL
#define MILLISECOND 1000000LL

const struct option_info option_table[] = {
    {"file", OPTION_TEXT, AT_FIELD(file), "PATH", "recording.jfr",
     "Where to record; %p is the process id, %t the time, and .lz4 compresses"},
    {"maxsize", OPTION_SIZE, AT_FIELD(max_bytes), "SIZE", "512MB",
     "Keep the file below this, by dropping what lies between start-up and the newest part",
     4 << 20, INT64_MAX / 2},
    {"duration", OPTION_DURATION, AT_FIELD(duration_ns), "TIME", "0s",
     "End the recording after this long; 0s never does", 0, INT64_MAX / 2},
    {"exceptions", OPTION_CHOICE, AT_FIELD(exceptions), "auto|created|thrown|off", "auto",
     "Record each exception once when created, or at every throw (slow); auto is created, "
     "unless that would cost an attached JVM its compiled code"},
    {"include", OPTION_TEXT, AT_FIELD(include), "NAME:NAME", "",
     "Record only these exception classes or throwing packages"},
    {"exclude", OPTION_TEXT, AT_FIELD(exclude), "NAME:NAME", "",
     "Leave out these exception classes or throwing packages"},
    {"messages", OPTION_CHOICE, AT_FIELD(messages), "off|on", "on", "Record exception messages"},
    {"depth", OPTION_CHOICE, AT_FIELD(depth), "sampled|exact|off", "sampled",
     "Sample stacks, or also count every call for the exact maximum depth"},
    {"interval", OPTION_DURATION, AT_FIELD(interval_ns), "TIME", "20ms",
     "Time between samples once start-up is over", MILLISECOND / 10, 60 * SECOND},
    {"frames", OPTION_COUNT, AT_FIELD(frames), "COUNT", "512",
     "Frames stored for each stack; the depth counts them all", 1, 100000},
    {"stall", OPTION_DURATION, AT_FIELD(stall_ns), "TIME", "10ms",
     "Name the threads that hold up a safepoint for this long", MILLISECOND, 3600 * SECOND},
    {"native", OPTION_CHOICE, AT_FIELD(native), "off|on", "off",
     "Add native frames to samples, and sample compiler and collector threads"},
    {"gdb", OPTION_CHOICE, AT_FIELD(gdb), "off|on", "off", "Describe generated code to gdb"},
    {"internals", OPTION_CHOICE, AT_FIELD(internals), "off|on", "on",
     "Read and patch HotSpot's internals; off uses plain JVMTI and records less"},
    {"check", OPTION_CHOICE, AT_FIELD(check), "off|on", "off",
     "Compare stacks with JVMTI's GetStackTrace and record the differences (slow)"},
    {0},
};

static const struct unit {
    enum option_kind kind;
    const char *suffix;
    double scale;
} units[] = {
    {OPTION_DURATION, "us", 1e3}, {OPTION_DURATION, "ms", 1e6},  {OPTION_DURATION, "s", 1e9},
    {OPTION_DURATION, "m", 60e9}, {OPTION_DURATION, "h", 36e11}, {OPTION_SIZE, "M", 0x1p20},
    {OPTION_SIZE, "MB", 0x1p20},  {OPTION_SIZE, "G", 0x1p30},    {OPTION_SIZE, "GB", 0x1p30},
    {OPTION_SIZE, "K", 0x1p10},   {OPTION_SIZE, "KB", 0x1p10},   {OPTION_SIZE, "", 1},
    {OPTION_COUNT, "", 1},
};

static bool parse_number(const struct option_info *option, const char *text, int64_t *out)
{
    /* Not strtod, whose decimal point follows the locale of the JVM that we attach to. */
    double number = 0, divisor = 0;
    const char *at = text;
    for (; (*at >= '0' && *at <= '9') || (*at == '.' && divisor == 0 && at > text); at++) {
        if (*at == '.') {
            divisor = 1;
            continue;
        }
        number = number * 10 + (*at - '0');
        divisor *= 10;
    }
    for (size_t i = 0; at > text && i < sizeof units / sizeof *units; i++) {
        if (units[i].kind != option->kind || strcasecmp(at, units[i].suffix) != 0)
            continue;
        double value = number * units[i].scale / (divisor ? divisor : 1);
        if (!(value >= (double)option->least && value <= (double)option->most))
            return false;
        *out = (int64_t)value;
        return true;
    }
    return false;
}

static bool parse_choice(const char *choices, const char *text, int64_t *out)
{
    for (int64_t index = 0; *choices; index++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncmp(choices, text, length) == 0) {
            *out = index;
            return true;
        }
        choices += length + (choices[length] == '|');
    }
    return false;
}

static bool set_option(const struct option_info *option, const char *text, struct options *options)
{
    void *field = (char *)options + option->offset;
    if (option->kind == OPTION_TEXT)
        return snprintf(field, OPTION_TEXT_BYTES, "%s", text) < OPTION_TEXT_BYTES &&
               (*text || !*option->initial);
    return option->kind == OPTION_CHOICE ? parse_choice(option->values, text, field)
                                         : parse_number(option, text, field);
}

static void describe_values(const struct option_info *option, char *out, size_t size)
{
    double least = (double)option->least, most = (double)option->most;
    if (option->kind == OPTION_DURATION && option->least)
        snprintf(out, size, "a time from %gms to %gs", least / 1e6, most / 1e9);
    else if (option->kind == OPTION_DURATION)
        snprintf(out, size, "a time such as 500ms, 30s, 5m or 2h");
    else if (option->kind == OPTION_SIZE)
        snprintf(out, size, "a size of %gMB or more, such as 100MB or 2GB", least / 0x1p20);
    else if (option->kind == OPTION_COUNT)
        snprintf(out, size, "a number from %g to %g", least, most);
    else
        snprintf(out, size, "%s", option->values);
}

static bool parse_item(char *item, struct options *options, char error[OPTION_ERROR_BYTES])
{
    const char *value = item;
    const char *name = strsep((char **)&value, "=");
    for (const struct option_info *option = option_table; option->name; option++) {
        if (strcmp(option->name, name) != 0)
            continue;
        if (value && set_option(option, value, options))
            return true;
        char values[100];
        describe_values(option, values, sizeof values);
        snprintf(error, OPTION_ERROR_BYTES, "wrong value \"%.100s\" for option %s; it takes %s",
                 value ? value : "", option->name, values);
        return false;
    }
    int used =
        snprintf(error, OPTION_ERROR_BYTES, "unknown option \"%.100s\"; the options are", name);
    for (const struct option_info *option = option_table; option->name; option++)
        used += snprintf(error + used, OPTION_ERROR_BYTES - used, " %s%s", option->name,
                         option[1].name ? "," : "");
    return false;
}

bool options_parse(const char *text, struct options *options, char error[OPTION_ERROR_BYTES])
{
    for (const struct option_info *option = option_table; option->name; option++)
        set_option(option, option->initial, options);

    while (text && *text) {
        char item[OPTION_TEXT_BYTES + 64];
        size_t length = 0;
        for (; *text && (*text != ',' || text[1] == ','); text += *text == ',' ? 2 : 1)
            if (length < sizeof item - 1)
                item[length++] = *text;
        item[length] = '\0';
        text += *text == ',';
        if (length && !parse_item(item, options, error))
            return false;
    }
    return true;
}
