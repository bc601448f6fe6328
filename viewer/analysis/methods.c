/* Which code ran most. */
#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/reports.h"
#include "analysis/sampling.h"
#include "analysis/units.h"

/* Machine code is charged to the Java method above which it ran, if there is one. */
static site running_site(struct model *model, const struct fact *fact, bool own)
{
    if (fact->state != STATE_RUNNING)
        return 0;
    struct origin origin = code_origin(model, fact->stack, 0);
    return code_site(model, fact->stack, own ? origin.own : origin.top);
}

static struct key key_method(struct model *model, const struct fact *fact)
{
    site place = running_site(model, fact, false);
    return place ? key_of_name(code_method_name(model, site_method(place))) : KEY_NONE;
}

static struct key key_line(struct model *model, const struct fact *fact)
{
    site place = running_site(model, fact, false);
    return place ? key_of_name(code_site_name(model, place)) : KEY_NONE;
}

static struct key key_code(struct model *model, const struct fact *fact)
{
    site place = running_site(model, fact, true);
    return place ? key_of_name(code_site_name(model, place)) : KEY_NONE;
}

static struct key key_package(struct model *model, const struct fact *fact)
{
    site place = running_site(model, fact, false);
    const char *class_name = recording_method(model->recording, site_method(place))->class_name;
    return place ? key_of_name(code_package(model, class_name, INT_MAX)) : KEY_NONE;
}

struct report *methods_report(const struct query *query, int grouping)
{
    static key_function *const keys[] = {[METHODS_BY_METHOD] = key_method,
                                         [METHODS_BY_LINE] = key_line,
                                         [METHODS_BY_CODE] = key_code,
                                         [METHODS_BY_PACKAGE] = key_package};
    struct sampling sampling = sampling_of_cpu(query);
    const struct column columns[] = {
        sampling_column(sampling),
        {"share", "Share", COLUMN_SHARE},
        grouping == METHODS_BY_PACKAGE ? (struct column){"package", "Package", COLUMN_TEXT}
                                       : (struct column){"method", "Method", COLUMN_CODE},
    };
    struct report *report = report_new();
    struct table *table = report_add_table(report, "methods", NULL, COLUMNS(columns));
    struct groups *stacks = groups_collect(
        query, (struct grouping){sampling.kinds, key_stack_and_state, .by_time = sampling.timed});
    struct groups *groups = groups_regroup(query->model, stacks, keys[grouping]);
    for (guint i = 0; i < groups->list->len && groups->total > 0; i++) {
        const struct group *group = groups_at(groups, i);
        struct row *row = groups_add_row(groups, group, table);
        row->cells[0] = cell_number(group->weight);
        row->cells[1] = cell_number(group->weight / groups->total);
        row->cells[2] = table_text(table, key_name(group->key));
    }
    report->headline = g_strconcat(sampling.timed ? as_duration(groups->total).text
                                                  : as_plural(groups->total, "sample").text,
                                   " of running code", NULL);
    coverage_check(query, TOPIC_SAMPLES, report);
    if (groups->total == 0)
        coverage_note_empty(query, TOPIC_SAMPLES, report);
    groups_free(groups);
    groups_free(stacks);
    return report;
}
