#include "analysis/units.h"

#include "analysis/model_private.h"
#include "reader/format.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

G_GNUC_PRINTF(1, 2) static struct figure figure_of(const char *format, ...)
{
    struct figure figure;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(figure.text, sizeof figure.text, format, arguments);
    va_end(arguments);
    return figure;
}

/* The decimal point does not follow the locale, since scripts read this too. */
static struct figure decimal(double number, const char *format, const char *unit)
{
    char digits[32];
    return figure_of("%s%s", g_ascii_formatd(digits, sizeof digits, format, number), unit);
}

struct figure as_count(double count)
{
    char digits[32];
    g_snprintf(digits, sizeof digits, "%.0f", fabs(count));
    struct figure figure = {0};
    char *out = figure.text;
    if (count < -0.5)
        *out++ = '-';
    for (size_t i = 0, length = strlen(digits); i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return figure;
}

static struct figure three_digits(double number, const char *unit)
{
    double size = fabs(number);
    return decimal(number, size < 9.995 ? "%.2f" : size < 99.95 ? "%.1f" : "%.0f", unit);
}

static struct figure as_clock(double ns, bool milliseconds)
{
    double ms = fmin(fabs(ns) / 1e6, 1e15);
    long long whole = llround(milliseconds ? ms : ms / 1000), seconds = whole;
    struct figure fraction = {0};
    if (milliseconds) {
        seconds = whole / 1000;
        fraction = figure_of(".%03lld", whole % 1000);
    }
    const char *sign = ns < 0 ? "-" : "";
    if (seconds < 3600)
        return figure_of("%s%lldm%02lld%ss", sign, seconds / 60, seconds % 60, fraction.text);
    return figure_of("%s%lldh%02lldm%02lld%ss", sign, seconds / 3600, seconds / 60 % 60,
                     seconds % 60, fraction.text);
}

struct figure as_duration(double ns)
{
    double size = fabs(ns);
    if (size == 0)
        return figure_of("0 ms");
    if (size < 999.5)
        return decimal(ns, "%.0f", " ns");
    if (size < 999.5e3)
        return decimal(ns / 1e3, "%.0f", " us");
    if (size < 999.5e6)
        return decimal(ns / 1e6, size < 9.95e6 ? "%.1f" : "%.0f", " ms");
    return size < 120e9 ? three_digits(ns / 1e9, " s") : as_clock(ns, false);
}

struct figure as_time(double ns)
{
    return fabs(ns) < 600e9 ? decimal(ns / 1e9, "%.3f", " s") : as_clock(ns, true);
}

struct figure as_bytes(double bytes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    format_bytes(text, (int64_t)fmax(-9e18, fmin(bytes, 9e18)));
    return figure_of("%s", text->str);
}

struct figure as_share(double fraction)
{
    double percent = fraction * 100;
    if (percent > 0 && percent < 0.05)
        return figure_of("<0.1%%");
    return decimal(percent, percent != 0 && fabs(percent) < 9.95 ? "%.1f" : "%.0f", "%");
}

struct figure as_plural(double count, const char *noun)
{
    const char *ending = count == 1 ? "" : g_str_has_suffix(noun, "s") ? "es" : "s";
    return figure_of("%s %s%s", as_count(count).text, noun, ending);
}

static double unit_ns(const char *unit, size_t length)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"ns", 1},   {"us", 1e3},   {"ms", 1e6},   {"s", 1e9},
                 {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}, {"d", 86400e9}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (strlen(units[i].name) == length && !strncmp(units[i].name, unit, length))
            return units[i].ns;
    return 0;
}

bool parse_duration(const char *text, int64_t *ns)
{
    double total_ns = 0;
    if (!strcmp(text, "0")) {
        *ns = 0;
        return true;
    }
    do {
        size_t digits = strspn(text, "0123456789.");
        char *end;
        double number = g_ascii_strtod(text, &end);
        if (!digits || end != text + digits)
            return false;
        const char *unit = end + strspn(end, " ");
        size_t length = strspn(unit, "abcdefghijklmnopqrstuvwxyz");
        if (!unit_ns(unit, length))
            return false;
        total_ns += number * unit_ns(unit, length);
        text = unit + length + strspn(unit + length, " ");
    } while (*text);
    if (total_ns > (double)TIME_LIMIT_NS)
        return false;
    *ns = llround(total_ns);
    return true;
}
