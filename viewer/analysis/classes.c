/* Which classes were loaded. */
#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/groups.h"
#include "analysis/reports.h"
#include "analysis/units.h"

struct key key_library(struct model *model, const struct fact *fact)
{
    uint64_t *library = model_memo(model, MEMO_CLASS_LIBRARY, fact->subject);
    if (!*library)
        *library =
            (uintptr_t)code_package(model, code_class_name(model, fact->subject), LIBRARY_PARTS);
    return (struct key){*library};
}

static struct key key_package(struct model *model, const struct fact *fact)
{
    return key_of_name(code_package(model, code_class_name(model, fact->subject), INT_MAX));
}

static struct key key_class(struct model *model, const struct fact *fact)
{
    return key_of_name(code_class_name(model, fact->subject));
}

struct report *classes_report(const struct query *query, int grouping)
{
    static const struct {
        key_function *key_of;
        struct column column;
    } layouts[] = {
        [CLASSES_BY_LIBRARY] = {key_library, {"package", "Package", COLUMN_TEXT}},
        [CLASSES_BY_PACKAGE] = {key_package, {"package", "Package", COLUMN_TEXT}},
        [CLASSES_BY_CLASS] = {key_class, {"class", "Class", COLUMN_CODE}},
        [CLASSES_BY_THREAD] = {key_thread, {"thread", "Thread", COLUMN_TEXT}},
    };
    const struct column columns[] = {{"count", "Count", COLUMN_COUNT},
                                     layouts[grouping].column,
                                     {"first_ns", "First", COLUMN_TIME},
                                     {"last_ns", "Last", COLUMN_TIME}};
    struct report *report = report_new();
    struct table *table = report_add_table(report, "classes", NULL, COLUMNS(columns));
    struct groups *groups =
        groups_collect(query, (struct grouping){KIND(FACT_CLASS_LOAD), layouts[grouping].key_of});
    bool incomplete = coverage_check(query, TOPIC_CLASSES, report);
    for (guint i = 0; i < groups->list->len; i++) {
        const struct group *group = groups_at(groups, i);
        struct row *row = groups_add_row(groups, group, table);
        row->cells[0] = cell_at_least(group->count, incomplete);
        row->cells[1] = table_text(table, key_name(group->key));
        row->cells[2] = cell_number((double)group->first_ns);
        row->cells[3] = cell_number((double)group->last_ns);
    }
    report->headline = g_strconcat(incomplete && groups->total > 0 ? "at least " : "",
                                   as_plural(groups->total, "class").text, " loaded", NULL);
    if (groups->total == 0)
        coverage_note_empty(query, TOPIC_CLASSES, report);
    groups_free(groups);
    return report;
}
