#include "analysis/account.h"

#include "analysis/activity.h"
#include "analysis/pause_list.h"
#include "analysis/reports.h"
#include "analysis/sampling.h"
#include "analysis/units.h"

enum { SHOWN_ACTIVITIES = 4 };

/* Everything that the lines need, from one visit. */
struct tallies {
    const struct query *query;
    struct sampling sampling;
    const char *followed; /* interned; NULL where the selection has chosen the threads */
    struct groups *own, *others, *classes;
    double counts[FACT_KIND_COUNT];
};

static void tally_fact(void *state, const struct fact *fact)
{
    struct tallies *tallies = state;
    struct model *model = tallies->query->model;
    tallies->counts[fact->kind] += (double)fact->amount;
    if (fact->kind == FACT_CLASS_LOAD)
        groups_add(tallies->classes, key_library(model, fact), fact, 1);
    if (!(KIND(fact->kind) & FACTS_SAMPLES))
        return;
    bool own = !tallies->followed || model_thread_name(model, fact->thread) == tallies->followed;
    if (own || fact->state == STATE_RUNNING) /* a server's idle threads would drown the rest */
        groups_add(own ? tallies->own : tallies->others, key_stack_and_state(model, fact), fact,
                   sampling_weight(tallies->sampling, tallies->query, fact));
}

static void add_time_line(const struct tallies *tallies, struct groups *stacks, const char *who,
                          const char *verb, GPtrArray *lines)
{
    struct model *model = tallies->query->model;
    if (stacks->total == 0)
        return;
    groups_finish(stacks);
    struct groups *activities = groups_regroup(model, stacks, key_activity);
    GString *line = g_string_new(who);
    if (tallies->sampling.timed)
        g_string_append_printf(line, " %s %s:", verb, as_duration(stacks->total).text);
    else
        g_string_append_printf(line, ", %s:", as_plural(stacks->total, "sample").text);
    for (guint i = 0; i < MIN(activities->list->len, SHOWN_ACTIVITIES); i++) {
        const struct group *activity = groups_at(activities, i);
        double share = activity->weight / stacks->total;
        if (i > 0 && share < 0.02)
            break;
        site place = activity_main_place(model, activity);
        const char *where = place ? code_short(code_site_name(model, place)) : NULL;
        g_string_append_printf(line, "%s%s ", i ? "   " : "  ", as_share(share).text);
        if (activity->key.major == ACTIVITY_CODE)
            g_string_append(line, where ? where : activity_label(model, activity->key));
        else if (where && i == 0)
            g_string_append_printf(line, "%s in %s", activity_name(activity->key.major), where);
        else
            g_string_append(line, activity_name(activity->key.major));
    }
    g_ptr_array_add(lines, g_string_free(line, false));
    groups_free(activities);
}

static GString *separated(GString *line)
{
    return g_string_append(line, line->len ? "   " : "");
}

static void append_count(GString *line, double count, const char *noun)
{
    if (count > 0)
        g_string_append(separated(line), as_plural(count, noun).text);
}

static void append_pauses(GString *line, double count, double ns, const char *noun)
{
    append_count(line, count, noun);
    if (count > 0)
        g_string_append_printf(line, " of %s%s", as_duration(ns).text, count > 1 ? " in all" : "");
}

static void add_count_line(struct tallies *tallies, GPtrArray *lines)
{
    g_autoptr(GString) line = g_string_new(NULL);
    append_count(line, tallies->counts[FACT_CLASS_LOAD], "class");
    groups_finish(tallies->classes);
    if (tallies->classes->total > 1)
        g_string_append_printf(line, ", most in %s", key_name(groups_at(tallies->classes, 0)->key));
    append_count(line, tallies->counts[FACT_EXCEPTION], "exception");
    append_count(line, tallies->counts[FACT_DEOPT], "deopt");
    struct pause_totals pauses = pause_list_totals(tallies->query);
    append_pauses(line, pauses.gc_count, pauses.gc_ns, "GC");
    append_pauses(line, pauses.count - pauses.gc_count, pauses.ns - pauses.gc_ns, "safepoint");
    append_count(line, tallies->counts[FACT_COMPILATION], "compilation");
    if (line->len)
        g_ptr_array_add(lines, g_strdup(line->str));
}

GPtrArray *account_lines(const struct query *query)
{
    const char *thread = query->selection.thread;
    struct tallies tallies = {
        query,
        sampling_of_time(query),
        thread ? NULL : model_intern(query->model, query->model->about.main_thread),
        groups_new((struct grouping){0}),
        groups_new((struct grouping){0}),
        groups_new((struct grouping){0}),
    };
    facts_each(query,
               tallies.sampling.kinds | KIND(FACT_CLASS_LOAD) | KIND(FACT_EXCEPTION) |
                   KIND(FACT_DEOPT) | KIND(FACT_COMPILATION),
               tally_fact, &tallies);

    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    add_time_line(&tallies, tallies.own, thread ? thread : "main", "spent", lines);
    add_time_line(&tallies, tallies.others, lines->len ? "other threads" : "all threads", "ran",
                  lines);
    add_count_line(&tallies, lines);
    groups_free(tallies.own);
    groups_free(tallies.others);
    groups_free(tallies.classes);
    return lines;
}
