/* What the JIT compiled, and how long that took. */
#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/groups.h"
#include "analysis/reports.h"
#include "analysis/units.h"

static struct key key_method(struct model *model, const struct fact *fact)
{
    return key_of_name(code_method_name(model, fact->subject));
}

static struct key key_level(struct model *model, const struct fact *fact)
{
    return (struct key){fact->line};
}

struct collection {
    struct model *model;
    struct groups *times, *sizes, *levels;
    double count, failed;
};

static void collect(void *state, const struct fact *fact)
{
    struct collection *collection = state;
    struct key key = collection->times->grouping.key_of(collection->model, fact);
    groups_add(collection->times, key, fact, (double)fact->span_ns);
    groups_add(collection->sizes, key, fact, fact->id);
    struct group *level = groups_add(collection->levels, key, fact, 0);
    if (!(fact->flags & FLAG_FAILED))
        level->weight = MAX(level->weight, fact->line);
    collection->count++;
    collection->failed += (fact->flags & FLAG_FAILED) != 0;
}

static const char *compiler_at(uint64_t level)
{
    static const char *const compilers[] = {"native wrapper", "C1", "C1, counting calls",
                                            "C1, profiling", "C2 or JVMCI"};
    return level < G_N_ELEMENTS(compilers) ? compilers[level] : NULL;
}

struct report *compilations_report(const struct query *query, int grouping)
{
    bool by_level = grouping == COMPILATIONS_BY_LEVEL;
    const struct column columns[] = {
        {"duration_ns", "Time", COLUMN_DURATION},
        {"count", "Count", COLUMN_COUNT},
        {"level", "Level", COLUMN_COUNT},
        {"code_bytes", "Code", COLUMN_BYTES},
        by_level ? (struct column){"compiler", "Compiler", COLUMN_TEXT}
                 : (struct column){"method", "Method", COLUMN_CODE},
    };
    struct grouping by = {KIND(FACT_COMPILATION), by_level ? key_level : key_method};
    struct collection all = {query->model, groups_new(by), groups_new(by), groups_new(by)};
    facts_each(query, by.kinds, collect, &all);
    groups_finish(all.times);

    struct report *report = report_new();
    struct table *table = report_add_table(report, "compilations", NULL, COLUMNS(columns));
    bool incomplete = coverage_check(query, TOPIC_COMPILATIONS, report);
    for (guint i = 0; i < all.times->list->len; i++) {
        const struct group *group = groups_at(all.times, i);
        struct row *row = groups_add_row(all.times, group, table);
        row->cells[0] = cell_number(group->weight);
        row->cells[1] = cell_at_least(group->count, incomplete);
        row->cells[2] = cell_number(groups_find(all.levels, group->key)->weight);
        row->cells[3] = cell_number(groups_find(all.sizes, group->key)->weight);
        row->cells[4] =
            table_text(table, by_level ? compiler_at(group->key.major) : key_name(group->key));
    }
    report->headline =
        g_strdup_printf("%s%s in %s, %s failed", incomplete && all.count > 0 ? "at least " : "",
                        as_plural(all.count, "compilation").text,
                        as_duration(all.times->total).text, as_count(all.failed).text);
    if (all.count == 0)
        coverage_note_empty(query, TOPIC_COMPILATIONS, report);
    groups_free(all.times);
    groups_free(all.sizes);
    groups_free(all.levels);
    return report;
}
