/* Which methods left their compiled code, why, and how many compilations that threw away. */
#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/groups.h"
#include "analysis/reports.h"
#include "analysis/units.h"

#include <string.h>

static struct key key_site(struct model *model, const struct fact *fact)
{
    return (struct key){site_at(fact->subject, fact->line),
                        (uint64_t)fact->word << 32 | fact->detail};
}

static struct key key_method(struct model *model, const struct fact *fact)
{
    return (struct key){(uintptr_t)code_method_name(model, fact->subject),
                        code_method_owner(model, fact->subject)};
}

bool deopts_row_is_of_jdk(const struct row *row)
{
    return row->focus.key.minor == OWNER_JDK;
}

static struct key key_reason(struct model *model, const struct fact *fact)
{
    return (struct key){0, fact->word};
}

/* One site in one compilation. Words are few, so both fit beside the compilation's id. */
static struct key key_trap(struct model *model, const struct fact *fact)
{
    return (struct key){site_at(fact->subject, fact->line),
                        (uint64_t)fact->id << 32 ^ (uint64_t)fact->word << 16 ^ fact->detail};
}

static int earlier_first(const void *left, const void *right)
{
    const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;
    return fact_before(&b->example, &a->example) - fact_before(&a->example, &b->example);
}

/* How often a method traps for this reason before maybe_recompile discards its code. HotSpot counts
 * some reasons up to PerBytecodeTrapLimit, 4, and recompiles at once for the rest. Where the
 * interpreter goes on to throw, it counts the trap a second time. */
static int traps_to_recompile(const char *reason)
{
    static const char *const throwing[] = {"null_check", "div0_check", "range_check", "array_check",
                                           NULL};
    static const char *const counted[] = {"null_assert", "class_check",       "intrinsic",
                                          "bimorphic",   "profile_predicate", "speculate_",
                                          "unstable_"};
    for (size_t i = 0; i < G_N_ELEMENTS(counted); i++)
        if (g_str_has_prefix(reason, counted[i]))
            return 4;
    return g_strv_contains(throwing, reason) ? 3 : 1;
}

static bool discards_code(const struct model *model, const struct fact *fact, double traps_so_far)
{
    const char *reason = recording_word(model->recording, fact->word);
    const char *action = recording_word(model->recording, fact->detail);
    if (fact->flags & FLAG_NO_TRAP)
        return !strcmp(reason, "invalidated") || !strcmp(reason, "predicate_failed");
    return !strcmp(action, "reinterpret") || g_str_has_prefix(action, "make_not_") ||
           (!strcmp(action, "maybe_recompile") && traps_so_far >= traps_to_recompile(reason));
}

/* Gives groups whose weight is the compilations lost, and whose count is the traps. Many threads
 * can trap in one compilation, which is lost only once. */
static struct groups *collect(const struct query *query, key_function *key_of)
{
    struct model *model = query->model;
    struct groups *traps = groups_collect(query, (struct grouping){KIND(FACT_DEOPT), key_trap});
    struct groups *history = groups_new((struct grouping){0});
    struct groups *rows = groups_new((struct grouping){KIND(FACT_DEOPT), key_of});
    g_autoptr(GHashTable) lost = g_hash_table_new(NULL, NULL);
    g_ptr_array_sort(traps->list, earlier_first);
    for (guint i = 0; i < traps->list->len; i++) {
        const struct group *trap = groups_at(traps, i);
        struct fact all = trap->example;
        all.amount = (int64_t)trap->count;
        double so_far = groups_add(history, (struct key){all.subject, all.word}, &all, 0)->count;
        bool loses =
            discards_code(model, &all, so_far) && g_hash_table_add(lost, GUINT_TO_POINTER(all.id));
        struct group *row = groups_add(rows, key_of(model, &all), &all, loses);
        row->last_ns = MAX(row->last_ns, trap->last_ns);
    }
    groups_free(history);
    groups_free(traps);
    groups_finish(rows);
    return rows;
}

static const char *reason_of(const struct model *model, const struct fact *fact)
{
    const char *reason = recording_word(model->recording, fact->word);
    return *reason ? reason : "(unknown)";
}

/* The commonest reason of each method, and whether it has others. */
static void name_reasons(const struct query *query, struct table *table,
                         const struct groups *methods)
{
    struct groups *sites = collect(query, key_site);
    g_autoptr(GHashTable) reasons =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < sites->list->len; i++) {
        const struct fact *fact = &groups_at(sites, i)->example;
        const char *method = code_method_name(query->model, fact->subject);
        GPtrArray *names = g_hash_table_lookup(reasons, method);
        if (!names)
            g_hash_table_insert(reasons, (void *)method, names = g_ptr_array_new());
        const char *reason = reason_of(query->model, fact);
        if (!g_ptr_array_find(names, reason, NULL))
            g_ptr_array_add(names, (void *)reason);
    }
    for (guint i = 0; i < table->rows->len; i++) {
        GPtrArray *names = g_hash_table_lookup(reasons, key_name(groups_at(methods, i)->key));
        if (!names) /* cancelled */
            break;
        g_ptr_array_add(names, NULL);
        g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
        table_row(table, i)->cells[3] = table_text(table, list);
        table_row(table, i)->explanation = deopt_reason_meaning(names->pdata[0]);
    }
    groups_free(sites);
}

static void add_meanings(struct report *report)
{
    static const struct column columns[] = {{"reason", "Reason", COLUMN_TEXT},
                                            {"meaning", "Meaning", COLUMN_TEXT, .wraps = true}};
    const struct table *sites = report_table(report, 0);
    struct table *table = report_add_table(report, "reasons", "Reasons", COLUMNS(columns));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < sites->rows->len; i++) {
        const char *reason = table_row(sites, i)->cells[3].text;
        if (!g_hash_table_add(seen, (void *)reason))
            continue;
        struct row *row = table_add_row(table);
        row->cells[0] = table_text(table, reason);
        row->cells[1] = table_text(table, deopt_reason_meaning(reason));
    }
}

#define LOST_AND_TRAPS                 \
    {"lost", "Lost", COLUMN_COUNT},    \
    {                                  \
        "count", "Count", COLUMN_COUNT \
    }

static const struct layout {
    key_function *key_of;
    size_t column_count;
    struct column columns[5];
} layouts[] = {
    [DEOPTS_BY_SITE] = {key_site,
                        5,
                        {LOST_AND_TRAPS,
                         {"method", "Method", COLUMN_CODE},
                         {"reason", "Reason", COLUMN_TEXT},
                         {"action", "Action", COLUMN_TEXT}}},
    [DEOPTS_BY_METHOD] = {key_method,
                          4,
                          {LOST_AND_TRAPS,
                           {"method", "Method", COLUMN_CODE},
                           {"reason", "Reasons", COLUMN_TEXT}}},
    [DEOPTS_BY_REASON] = {key_reason,
                          4,
                          {LOST_AND_TRAPS,
                           {"reason", "Reason", COLUMN_TEXT},
                           {"meaning", "Meaning", COLUMN_TEXT, .wraps = true}}},
};

struct report *deopts_report(const struct query *query, int grouping)
{
    struct model *model = query->model;
    const struct layout *layout = &layouts[grouping];
    struct report *report = report_new();
    struct table *table =
        report_add_table(report, "deopts", NULL, layout->columns, layout->column_count);
    struct groups *groups = collect(query, layout->key_of);
    bool incomplete = coverage_check(query, TOPIC_DEOPTS, report);
    double count = 0;
    for (guint i = 0; i < groups->list->len; i++) {
        const struct group *group = groups_at(groups, i);
        const char *reason = reason_of(model, &group->example);
        const char *action = recording_word(model->recording, group->example.detail);
        struct row *row = groups_add_row(groups, group, table);
        row->explanation = deopt_reason_meaning(reason);
        row->cells[0] = cell_number(group->weight);
        row->cells[1] = cell_at_least(group->count, incomplete);
        if (grouping == DEOPTS_BY_REASON) {
            row->cells[2] = table_text(table, reason);
            row->cells[3] = table_text(table, row->explanation);
        } else {
            row->cells[2] = table_text(table, grouping == DEOPTS_BY_SITE
                                                  ? code_site_name(model, group->key.major)
                                                  : key_name(group->key));
            row->cells[3] = table_text(table, reason);
        }
        if (grouping == DEOPTS_BY_SITE)
            row->cells[4] = table_text(table, group->flags & FLAG_NO_TRAP ? "(no trap)" : action);
        count += group->count;
    }
    if (grouping == DEOPTS_BY_METHOD)
        name_reasons(query, table, groups);
    table_sort(table, 1, true);
    table_sort(table, 0, true);
    if (grouping == DEOPTS_BY_SITE)
        add_meanings(report);

    report->headline = g_strdup_printf("%s%s, %s lost", incomplete && count > 0 ? "at least " : "",
                                       as_plural(count, "deoptimization").text,
                                       as_plural(groups->total, "compilation").text);
    if (count == 0)
        coverage_note_empty(query, TOPIC_DEOPTS, report);
    groups_free(groups);
    return report;
}
