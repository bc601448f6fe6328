/* Which exceptions were created, how often and where. */
#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/groups.h"
#include "analysis/reports.h"
#include "analysis/units.h"

#include <string.h>

#define KEY_PROBING ((struct key){UINT64_MAX, 0})
#define UNCAUGHT UINT64_MAX

/* Asking whether a class or member exists is answered with an exception: thousands in a
 * framework's start-up, all harmless. */
static bool is_probe(struct model *model, const struct fact *fact)
{
    static const char *const members[] = {"NoSuchMethod", "NoSuchField", "IncompatibleClassChange",
                                          "IllegalAccess", NULL};
    static const char *const reflection[] = {"java.lang.Class.", "java.lang.invoke.", NULL};
    const char *thrown = code_class_name(model, fact->subject);
    if (!strcmp(thrown, "java.lang.ClassNotFoundException"))
        return true;
    if (!g_str_has_prefix(thrown, "java.lang.") || !has_any_prefix(code_short(thrown), members))
        return false;
    site top = code_site(model, fact->stack, code_origin(model, fact->stack, fact->subject).top);
    return has_any_prefix(code_method_name(model, site_method(top)), reflection);
}

bool exception_is_probing(struct model *model, const struct fact *fact)
{
    if (fact->flags & FLAG_UNCAUGHT)
        return false;
    uint64_t known = *model_memo(model, MEMO_STACK_PROBING, fact->stack);
    if (!known || known >> 32 != fact->subject) {
        known = (uint64_t)fact->subject << 32 | (1 + is_probe(model, fact));
        *model_memo(model, MEMO_STACK_PROBING, fact->stack) = known;
    }
    return (uint32_t)known == 2;
}

bool exceptions_row_is_probing(const struct row *row)
{
    return key_equal(row->focus.key, KEY_PROBING);
}

static struct key key_code(struct model *model, const struct fact *fact)
{
    if (exception_is_probing(model, fact))
        return KEY_PROBING;
    uint32_t own = code_origin(model, fact->stack, fact->subject).own;
    return (struct key){fact->subject, code_site(model, fact->stack, own)};
}

static struct key key_site(struct model *model, const struct fact *fact)
{
    uint32_t top = code_origin(model, fact->stack, fact->subject).top;
    return (struct key){fact->subject, code_site(model, fact->stack, top)};
}

static struct key key_type(struct model *model, const struct fact *fact)
{
    return (struct key){fact->subject};
}

static struct key key_catch(struct model *model, const struct fact *fact)
{
    return (struct key){fact->subject,
                        fact->flags & FLAG_UNCAUGHT ? UNCAUGHT : site_at(fact->id, fact->line)};
}

#define COUNT_COLUMN                   \
    {                                  \
        "count", "Count", COLUMN_COUNT \
    }
#define EXCEPTION_COLUMN                      \
    {                                         \
        "exception", "Exception", COLUMN_CODE \
    }

static const struct layout {
    key_function *key_of;
    bool parts;
    size_t column_count;
    struct column columns[5];
} layouts[] = {
    [EXCEPTIONS_BY_CODE] = {key_code,
                            true,
                            4,
                            {COUNT_COLUMN,
                             EXCEPTION_COLUMN,
                             {"method", "From", COLUMN_CODE},
                             {"message", "A message", COLUMN_TEXT, .optional = true}}},
    [EXCEPTIONS_BY_SITE] = {key_site,
                            true,
                            5,
                            {COUNT_COLUMN,
                             EXCEPTION_COLUMN,
                             {"class", "Class", COLUMN_CODE},
                             {"method", "Method", COLUMN_TEXT},
                             {"line", "Line", COLUMN_COUNT}}},
    [EXCEPTIONS_BY_TYPE] = {key_type,
                            true,
                            3,
                            {COUNT_COLUMN, EXCEPTION_COLUMN, {"share", "Share", COLUMN_SHARE}}},
    [EXCEPTIONS_BY_THREAD] = {key_thread,
                              false,
                              3,
                              {COUNT_COLUMN,
                               {"thread", "Thread", COLUMN_TEXT},
                               {"share", "Share", COLUMN_SHARE}}},
    [EXCEPTIONS_BY_CATCH] = {key_catch,
                             false,
                             3,
                             {COUNT_COLUMN,
                              EXCEPTION_COLUMN,
                              {"caught_in", "Caught in", COLUMN_CODE}}},
};

static const char *place_name(struct model *model, site place)
{
    return place ? code_site_name(model, place) : NULL;
}

static void fill_by_code(struct model *model, struct table *table, struct row *row,
                         const struct group *group)
{
    if (key_equal(group->key, KEY_PROBING)) {
        row->cells[1] = table_text(table, "(class-loader probing)");
        row->explanation = "Class loaders and reflection answer \"not here\" with an exception. "
                           "This is normal; group by type or site to tell them apart.";
        return;
    }
    row->cells[2] = table_text(table, place_name(model, group->key.minor));
    site top = key_site(model, &group->example).minor;
    if (top != group->key.minor)
        row->explanation = table_printf(table, "Created in %s.", code_site_name(model, top));
}

static void fill_by_site(struct model *model, struct table *table, struct row *row, site place)
{
    if (!place)
        return;
    const struct method *method = recording_method(model->recording, site_method(place));
    row->cells[2] = table_text(table, method->class_name);
    row->cells[3] = table_text(table, method->name);
    if (site_line(place)) {
        row->cells[4] = cell_number(site_line(place));
        row->cells[4].text = table_printf(table, "%u", site_line(place));
    }
}

static void fill_row(struct model *model, int grouping, struct table *table,
                     const struct groups *groups, const struct group *group)
{
    struct row *row = groups_add_row(groups, group, table);
    row->cells[0] = cell_number(group->count);
    row->cells[1] = table_text(table, grouping == EXCEPTIONS_BY_THREAD
                                          ? key_name(group->key)
                                          : code_class_name(model, group->example.subject));
    if (grouping == EXCEPTIONS_BY_CODE)
        fill_by_code(model, table, row, group);
    else if (grouping == EXCEPTIONS_BY_SITE)
        fill_by_site(model, table, row, group->key.minor);
    else if (grouping == EXCEPTIONS_BY_CATCH)
        row->cells[2] =
            table_text(table, group->key.minor == UNCAUGHT ? "(uncaught)"
                                                           : place_name(model, group->key.minor));
    else
        row->cells[2] = cell_number(group->count / groups->total);
}

struct example {
    event_ref ref;
    struct row *row;
};

static int compare_examples(const void *left, const void *right)
{
    return COMPARE(((const struct example *)left)->ref, ((const struct example *)right)->ref);
}

/* In the order of the file, so that each chunk is opened once. */
static void fetch_messages(const struct query *query, struct table *table,
                           const struct groups *groups)
{
    g_autoptr(GArray) examples = g_array_new(false, false, sizeof(struct example));
    for (guint i = 0; i < table->rows->len; i++) {
        struct example example = {groups_at(groups, i)->example.ref, table_row(table, i)};
        if (!exceptions_row_is_probing(example.row))
            g_array_append_val(examples, example);
    }
    g_array_sort(examples, compare_examples);

    struct chunk *chunk = NULL;
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint i = 0; i < examples->len && !query_cancelled(query); i++) {
        const struct example *example = &g_array_index(examples, struct example, i);
        if (!chunk || chunk_index(chunk) != event_ref_chunk(example->ref)) {
            chunk_close(chunk);
            chunk = chunk_open(query->model->recording, event_ref_chunk(example->ref));
        }
        struct event event;
        if (!chunk_event_at(chunk, example->ref, &event))
            continue;
        struct text text = event_text(&event, type_field(event.type, "message"), scratch);
        g_autofree char *message = g_strndup(text.data, MIN(text.length, MESSAGE_BYTES));
        example->row->cells[3] = table_text(table, message);
    }
    chunk_close(chunk);
}

static bool is_cut_short(struct model *model, int grouping, const struct group *group,
                         const struct fact *omitted)
{
    if (grouping == EXCEPTIONS_BY_THREAD)
        return true;
    if (!group->parts)
        return group->example.subject == omitted->subject;
    struct key site_key = key_site(model, omitted);
    for (const struct group *part = group->parts; part; part = part->next)
        if (key_equal(key_site(model, &part->example), site_key))
            return true;
    return false;
}

/* Marks the rows that C2's reuse of one exception object has cut short. `groups` is NULL where
 * rows have only a class to go by. Returns whether there are any such sites. */
static bool mark_omitted(const struct query *query, int grouping, struct report *report,
                         const struct groups *groups)
{
    struct model *model = query->model;
    struct table *table = report_table(report, 0);
    struct query until = query_until(query);
    g_autoptr(GArray) sites = facts_sorted(&until, KIND(FACT_OMITTED));
    for (guint i = 0; i < sites->len; i++) {
        const struct fact *omitted = &g_array_index(sites, struct fact, i);
        for (guint j = 0; j < table->rows->len; j++) {
            struct row *row = table_row(table, j);
            if (groups ? !is_cut_short(model, grouping, groups_at(groups, j), omitted)
                       : row->thrown_class != omitted->subject)
                continue;
            row->cells[0].at_least = true;
            row->explanation = "More were thrown: the JIT came to reuse one exception object, "
                               "whose throws cannot be seen.";
        }
    }
    return coverage_check_omitted(query, report);
}

static struct groups *add_grouped_table(const struct query *query, int grouping,
                                        struct report *report)
{
    const struct layout *layout = &layouts[grouping];
    struct table *table =
        report_add_table(report, "exceptions", NULL, layout->columns, layout->column_count);
    struct groups *groups = groups_collect(
        query, (struct grouping){KIND(FACT_EXCEPTION), layout->key_of, .parts = layout->parts});
    uint8_t flags = 0;
    bool caught = false;
    for (guint i = 0; i < groups->list->len; i++) {
        fill_row(query->model, grouping, table, groups, groups_at(groups, i));
        flags |= groups_at(groups, i)->flags;
        caught |= groups_at(groups, i)->key.minor != 0;
    }
    if (grouping == EXCEPTIONS_BY_CODE)
        fetch_messages(query, table, groups);
    if (grouping == EXCEPTIONS_BY_CATCH && groups->total > 0 && !caught)
        report_note(report, "Catch sites are recorded by `jfrtui record --exceptions=thrown`.");
    if (grouping == EXCEPTIONS_BY_THREAD && (flags & FLAG_COUNTED))
        report_note(report, "Some exceptions were only counted by site, and have no thread.");
    return groups;
}

struct report *exceptions_report(const struct query *query, int grouping)
{
    struct report *report = report_new();
    struct groups *groups =
        grouping == EXCEPTIONS_BY_MESSAGE ? NULL : add_grouped_table(query, grouping, report);
    double total = groups ? groups->total : messages_add_table(query, report);
    struct table *table = report_table(report, 0);

    bool incomplete = coverage_check(query, TOPIC_EXCEPTIONS, report);
    bool sampled = coverage_throttled(query->model);
    if (sampled)
        table->columns[0].title = "Samples";
    for (guint i = 0; i < table->rows->len; i++)
        table_row(table, i)->cells[0].at_least |= incomplete && !sampled;
    incomplete |= mark_omitted(query, grouping, report, groups);

    report->headline =
        g_strconcat(incomplete && !sampled && total > 0 ? "at least " : "",
                    as_plural(total, sampled ? "exception sample" : "exception").text, NULL);
    if (total == 0)
        coverage_note_empty(query, TOPIC_EXCEPTIONS, report);
    if (groups)
        groups_free(groups);
    return report;
}
