#include "analysis/diff.h"

#include "analysis/coverage.h"
#include "analysis/fact.h"
#include "analysis/reports.h"
#include "analysis/timeline.h"
#include "analysis/units.h"

#include <math.h>
#include <string.h>

enum side { BEFORE, AFTER };

struct change {
    double values[2];
    bool seen[2];
    bool at_least[2];
};

/* One topic's rows in both recordings, by stable name. */
struct section {
    GHashTable *changes;
    struct change total;
};

/* Where a recording's rows go. */
struct sink {
    struct section *section;
    enum side side;
    bool peak; /* rows combine by their maximum, not their sum */
};

char *diff_stable_name(const char *name)
{
    static GRegex *generated;
    if (g_once_init_enter(&generated))
        g_once_init_leave(
            &generated,
            g_regex_new("(?<=\\$\\$Lambda)(\\$\\d+)?([./+](0x[0-9a-f]+|\\d+))*" /* its class */
                        "|[./+]0x[0-9a-f]+([./]\\d+)?"                          /* hidden classes */
                        "|(?<=\\$[DB]MH|\\$MH|\\$VH)[./]\\d+"                   /* the same on 8 */
                        "|(?<=\\$Proxy|jdk\\.proxy|MethodAccessor|ConstructorAccessor)\\d+"
                        "|(?<=CGLIB\\$\\$)[0-9a-f]+"
                        "|(?<=\\$ByteBuddy\\$|\\$MockitoMock\\$|\\$HibernateProxy\\$)\\w+"
                        "|(?<=\\.)lambda\\$[\\w$]*?\\K(\\$[0-9a-f]+)+(?=$|[: ])" /* its method */
                        "|:\\d+$", /* lines move when code is edited */
                        0, 0, NULL));
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    char *stable = g_regex_replace_literal(generated, valid, -1, 0, "", 0, NULL);
    return stable ? stable : g_steal_pointer(&valid);
}

static void combine(struct change *change, const struct sink *sink, const struct cell *value)
{
    double *known = &change->values[sink->side];
    *known = sink->peak ? MAX(*known, value->number) : *known + value->number;
    change->seen[sink->side] = true;
    change->at_least[sink->side] |= value->at_least;
}

/* Takes `name`. */
static void add_change(const struct sink *sink, char *name, const struct cell *value)
{
    struct change *change = g_hash_table_lookup(sink->section->changes, name);
    if (change)
        g_free(name);
    else
        g_hash_table_insert(sink->section->changes, name, change = g_new0(struct change, 1));
    combine(change, sink, value);
    combine(&sink->section->total, sink, value);
}

/* Pools number their threads, and a port may be chosen at random. */
static char *without_numbers(const char *name)
{
    GString *text = g_string_new(NULL);
    for (const char *at = name; *at; at++)
        if (!g_ascii_isdigit(*at))
            g_string_append_c(text, *at);
        else if (!g_ascii_isdigit(at[1]))
            g_string_append_c(text, '#');
    return g_string_free(text, false);
}

/* Each of these returns whether the recording covers its topic. */

static bool read_startup(const struct query *query, const struct sink *sink)
{
    g_autoptr(GArray) phases = timeline_phases(query);
    struct mark end = {INT64_MAX};
    startup_find_end(query, &end);
    bool launched = false;
    for (guint i = 0; i < phases->len; i++) {
        const struct mark *phase = &g_array_index(phases, struct mark, i);
        struct cell time = cell_number((double)phase->time_ns);
        if (g_str_equal(phase->name, "attached") || phase->time_ns > end.time_ns)
            break;
        launched = true;
        add_change(sink,
                   g_strdup(g_str_has_prefix(phase->name, "listening") ? "listening" : phase->name),
                   &time);
    }
    return launched;
}

/* Adds a report's rows: the value under the name that `naming` makes of one or two cells. */
static void read_rows(struct report *report, const struct sink *sink, const char *value_key,
                      const char *name_key, char *(*naming)(const char *))
{
    const struct table *table = report_table(report, 0);
    for (guint i = 0; i < table->rows->len; i++) {
        const struct row *row = table_row(table, i);
        const char *text = table_cell(table, row, name_key)->text;
        const char *thrown = table_cell(table, row, "exception")->text;
        char *name = naming(text ? text : "");
        if (thrown) {
            g_autofree char *place = name;
            name = *place ? g_strconcat(thrown, " from ", place, NULL) : g_strdup(thrown);
        }
        add_change(sink, name, table_cell(table, row, value_key));
    }
    report_free(report);
}

static bool read_exceptions(const struct query *query, const struct sink *sink)
{
    read_rows(exceptions_report(query, EXCEPTIONS_BY_CODE), sink, "count", "method",
              diff_stable_name);
    return coverage_recorded(query, TOPIC_EXCEPTIONS);
}

static bool read_deopts(const struct query *query, const struct sink *sink)
{
    read_rows(deopts_report(query, DEOPTS_BY_METHOD), sink, "lost", "method", diff_stable_name);
    return coverage_recorded(query, TOPIC_DEOPTS);
}

static bool read_depth(const struct query *query, const struct sink *sink)
{
    read_rows(depth_report(query, 0), sink, "depth", "thread", without_numbers);
    return sink->section->total.seen[sink->side];
}

static bool read_pauses(const struct query *query, const struct sink *sink)
{
    read_rows(pauses_report(query, PAUSES_BY_OPERATION), sink, "duration_ns", "operation",
              g_strdup);
    return coverage_recorded(query, TOPIC_PAUSES);
}

static bool read_methods(const struct query *query, const struct sink *sink)
{
    read_rows(methods_report(query, METHODS_BY_METHOD), sink, "share", "method", diff_stable_name);
    return sink->section->total.seen[sink->side];
}

/* A change is ranked by its share of its topic's total, or of `scale` if that is more, so that
 * going from one exception to two does not come first. */
static const struct topic_info {
    const char *name;
    const char *measure;
    enum column_kind unit;
    bool peak;
    double scale;
    bool (*read)(const struct query *query, const struct sink *sink);
} topics[] = {
    {"startup", "time to the last phase", COLUMN_DURATION, true, 100e6, read_startup},
    {"exceptions", "exceptions", COLUMN_COUNT, false, 100, read_exceptions},
    {"deopts", "compilations lost", COLUMN_COUNT, false, 50, read_deopts},
    {"depth", "deepest stack", COLUMN_COUNT, true, 500, read_depth},
    {"pauses", "time paused", COLUMN_DURATION, false, 200e6, read_pauses},
    {"methods", NULL, COLUMN_SHARE, false, 2, read_methods},
};

enum { TOPIC_KINDS = G_N_ELEMENTS(topics) };

struct diff {
    struct section sections[TOPIC_KINDS];
    bool covered[TOPIC_KINDS][2];
    struct report *report;
};

static double growth(const struct change *change)
{
    return change->values[AFTER] - change->values[BEFORE];
}

static struct cell amount_cell(struct table *table, const struct topic_info *topic, double amount,
                               const char *sign)
{
    g_autoptr(GString) text = g_string_new(sign);
    struct cell cell = cell_number(amount);
    cell_format(text, &(struct column){.kind = topic->unit},
                &(struct cell){NULL, fabs(amount), true});
    cell.text = table_printf(table, "%s", text->str);
    return cell;
}

enum { TOPIC, CHANGE, BEFORE_CELL, AFTER_CELL, NAME, UNIT, RANK };

static void add_row(struct table *table, const struct topic_info *topic, const char *name,
                    const struct change *change, double whole)
{
    struct row *row = table_add_row(table);
    double delta = growth(change);
    row->cells[TOPIC] = table_text(table, topic->name);
    row->cells[CHANGE] = amount_cell(table, topic, delta, delta > 0 ? "+" : delta < 0 ? "-" : "");
    for (int side = BEFORE; side <= AFTER; side++) {
        if (!change->seen[side] && topic->peak)
            continue;
        row->cells[BEFORE_CELL + side] = amount_cell(table, topic, change->values[side], "");
        row->cells[BEFORE_CELL + side].at_least = change->at_least[side] && !topic->peak;
    }
    row->cells[NAME] = table_text(table, name);
    row->cells[UNIT] = table_text(table, topic->unit == COLUMN_DURATION ? "ns"
                                         : topic->unit == COLUMN_SHARE  ? "share"
                                                                        : "count");
    row->cells[RANK] = cell_number(fabs(delta) / whole);
}

static struct report *build_report(const struct diff *diff)
{
    static const struct column columns[] = {
        [TOPIC] = {"topic", "Topic", COLUMN_TEXT},
        [CHANGE] = {"change", "Change", COLUMN_COUNT},
        [BEFORE_CELL] = {"before", "Before", COLUMN_COUNT},
        [AFTER_CELL] = {"after", "After", COLUMN_COUNT},
        [NAME] = {"name", "What", COLUMN_CODE},
        [UNIT] = {"unit", "Unit", COLUMN_TEXT, .data_only = true},
        [RANK] = {"weight", "Weight", COLUMN_SHARE, .data_only = true},
    };
    struct report *report = report_new();
    struct table *changes = report_add_table(report, "changes", NULL, COLUMNS(columns));
    struct table *totals = report_add_table(report, "totals", "Totals", COLUMNS(columns));
    changes->if_empty = "Nothing changed.";
    for (size_t i = 0; i < TOPIC_KINDS; i++) {
        const struct topic_info *topic = &topics[i];
        const struct section *section = &diff->sections[i];
        const bool *covered = diff->covered[i];
        if (covered[BEFORE] != covered[AFTER])
            report_note(report, "Only the %s recording covers %s, so that is not compared.",
                        covered[BEFORE] ? "first" : "second", topic->name);
        if (!covered[BEFORE] || !covered[AFTER])
            continue;
        double whole =
            fmax(topic->scale, fmax(section->total.values[BEFORE], section->total.values[AFTER]));
        if (topic->measure)
            add_row(totals, topic, topic->measure, &section->total, whole);
        GHashTableIter rows;
        g_hash_table_iter_init(&rows, section->changes);
        for (void *name, *change; g_hash_table_iter_next(&rows, &name, &change);)
            if (growth(change) != 0)
                add_row(changes, topic, name, change, whole);
    }
    table_sort(changes, NAME, false);
    table_sort(changes, TOPIC, false);
    table_sort(changes, RANK, true);
    return report;
}

struct diff *diff_new(const struct query *before, const struct query *after)
{
    struct diff *diff = g_new0(struct diff, 1);
    const struct query *queries[] = {before, after};
    for (size_t i = 0; i < TOPIC_KINDS; i++)
        diff->sections[i].changes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (int side = BEFORE; side <= AFTER; side++) {
        facts_prepare(queries[side], FACTS_ALL);
        for (size_t i = 0; i < TOPIC_KINDS; i++)
            diff->covered[i][side] = topics[i].read(
                queries[side], &(struct sink){&diff->sections[i], side, topics[i].peak});
    }
    diff->report = build_report(diff);

    struct figure lengths[2];
    for (int side = BEFORE; side <= AFTER; side++) {
        struct axis range = axis_of(queries[side], 1);
        lengths[side] = as_duration((double)(range.to_ns - range.from_ns));
        struct report *limits = report_new();
        coverage_note_all(queries[side], limits);
        for (guint i = 0; i < limits->notes->len; i++)
            report_note(diff->report, "%s: %s", side == BEFORE ? "Before" : "After",
                        (char *)limits->notes->pdata[i]);
        report_free(limits);
    }
    diff->report->headline = g_strdup_printf(
        "From %s (%s) to %s (%s)", recording_name(before->model->recording), lengths[BEFORE].text,
        recording_name(after->model->recording), lengths[AFTER].text);
    return diff;
}

void diff_free(struct diff *diff)
{
    for (size_t i = 0; i < TOPIC_KINDS; i++)
        g_hash_table_unref(diff->sections[i].changes);
    report_free(diff->report);
    g_free(diff);
}

const struct report *diff_report(const struct diff *diff)
{
    return diff->report;
}

static bool parse_allowance(const char *text, struct gate *gate)
{
    enum column_kind unit = topics[gate->topic].unit;
    if (!strcmp(text, "new"))
        return gate->any_new = true;
    char *end;
    gate->allowance = g_ascii_strtod(text, &end);
    if (!g_ascii_isdigit(*text))
        return false;
    if (!strcmp(end, "%")) {
        gate->relative = unit != COLUMN_SHARE;
        gate->allowance /= 100;
        return true;
    }
    int64_t ns = 0;
    if (unit != COLUMN_DURATION)
        return unit == COLUMN_COUNT && !*end;
    bool valid = parse_duration(text, &ns);
    gate->allowance = (double)ns;
    return valid;
}

bool gate_parse(const char *text, struct gate *gate, GError **error)
{
    size_t length = strcspn(text, "=");
    *gate = (struct gate){0};
    while (gate->topic < TOPIC_KINDS && (strlen(topics[gate->topic].name) != length ||
                                         strncmp(topics[gate->topic].name, text, length) != 0))
        gate->topic++;
    if (gate->topic == TOPIC_KINDS) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t i = 0; i < TOPIC_KINDS; i++)
            g_string_append_printf(names, "%s%s", i ? ", " : "", topics[i].name);
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "--fail-on: unknown topic '%.*s'; the topics are %s", (int)length, text,
                    names->str);
        return false;
    }
    if (!text[length] || parse_allowance(text + length + 1, gate))
        return true;
    enum column_kind unit = topics[gate->topic].unit;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "--fail-on %s: give the growth allowed as %s10%%, or 'new'", text,
                unit == COLUMN_DURATION ? "200ms or "
                : unit == COLUMN_COUNT  ? "5 or "
                                        : "");
    return false;
}

static bool exceeds(const struct change *change, const struct gate *gate)
{
    if (gate->any_new)
        return !change->seen[BEFORE];
    return growth(change) > gate->allowance * (gate->relative ? change->values[BEFORE] : 1);
}

char *gate_check(const struct diff *diff, const struct gate *gate)
{
    const struct topic_info *topic = &topics[gate->topic];
    const struct section *section = &diff->sections[gate->topic];
    const bool *covered = diff->covered[gate->topic];
    if (!covered[BEFORE] || !covered[AFTER])
        return g_strdup_printf("%s cannot be checked: the %s recording does not cover that",
                               topic->name, covered[BEFORE] ? "second" : "first");

    /* Shares always add up to the whole, so there each method is held to the limit. */
    const char *name = topic->measure;
    const struct change *worst = exceeds(&section->total, gate) ? &section->total : NULL;
    if (gate->any_new || !topic->measure) {
        worst = NULL;
        GHashTableIter rows;
        g_hash_table_iter_init(&rows, section->changes);
        for (void *key, *change; g_hash_table_iter_next(&rows, &key, &change);) {
            if (exceeds(change, gate) && (!worst || growth(change) > growth(worst))) {
                worst = change;
                name = key;
            }
        }
    }
    if (!worst)
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s went", topic->name, name);
    for (int side = BEFORE; side <= AFTER; side++)
        cell_format(g_string_append(text, side == BEFORE ? " from " : " to "),
                    &(struct column){.kind = topic->unit},
                    &(struct cell){NULL, worst->values[side], true});
    return g_string_free(text, false);
}
