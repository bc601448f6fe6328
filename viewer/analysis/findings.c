/* The rules that raise findings. Each reads a view's table, so a finding and its evidence cannot
 * disagree. The thresholds are set to keep quiet on a healthy JVM's start-up. */
#include "analysis/findings.h"

#include "analysis/activity.h"
#include "analysis/coverage.h"
#include "analysis/reports.h"
#include "analysis/timeline.h"
#include "analysis/units.h"

#include <string.h>

#define MS 1e6
#define STALL_NS (50 * MS)
#define LONG_PAUSE_NS (200 * MS)
#define SERIOUS_PAUSE_NS (1000 * MS)
#define PAUSED_SHARE 0.10
#define SERIOUS_PAUSED_SHARE 0.30
#define SLOW_START_NS (100 * MS)
#define SLOW_START_SHARE 0.10
#define STACK_USED_SHARE 0.8
enum {
    MANY_EXCEPTIONS = 100,
    EXCEPTION_STORM = 10000,
    MANY_LOST = 10,
    TRAP_STORM = 1000,
    DEEP_STACK = 1000,
    FINDINGS_OF_A_RULE = 3,
};

/* A view's table, while the rules read it. */
struct evidence {
    const struct query *query;
    GPtrArray *findings;
    const struct view *view;
    int grouping;
    const struct table *table;
    const struct row *row;
};

static const struct cell *cell(const struct evidence *evidence, const char *key)
{
    return table_cell(evidence->table, evidence->row, key);
}

static double number(const struct evidence *evidence, const char *key)
{
    return cell(evidence, key)->number;
}

static const char *name(const struct evidence *evidence, const char *key)
{
    const char *text = cell(evidence, key)->text;
    return text ? code_short(text) : "an unknown place";
}

static const char *at_least(const struct evidence *evidence, const char *key)
{
    return cell(evidence, key)->at_least ? "at least " : "";
}

static double range_ns(const struct evidence *evidence)
{
    struct axis range = axis_of(evidence->query, 1);
    return (double)(range.to_ns - range.from_ns);
}

static char *describe_when(int64_t from_ns, int64_t to_ns)
{
    struct figure from = as_time((double)from_ns), to = as_time((double)to_ns);
    if (!strcmp(from.text, to.text))
        return g_strconcat("at ", from.text, NULL);
    return g_strconcat(from.text, " - ", to.text, NULL);
}

/* Takes `text`. A rule raises only its worst few findings; the view has the rest. Those of one
 * rule about one `subject`, if that is given, are the same trouble again. */
static struct finding *raise_about(const struct evidence *evidence, const char *rule,
                                   const char *subject, enum severity severity, char *text)
{
    subject = subject ? model_intern(evidence->query->model, subject) : NULL;
    int earlier = 0;
    for (guint i = 0; i < evidence->findings->len; i++) {
        struct finding *other = g_ptr_array_index(evidence->findings, i);
        bool same_rule = !strcmp(other->rule, rule);
        bool again = same_rule && subject && other->subject == subject;
        other->repeats += again;
        earlier += again ? FINDINGS_OF_A_RULE : same_rule;
    }
    if (earlier >= FINDINGS_OF_A_RULE) {
        g_free(text);
        return NULL;
    }
    const struct row *row = evidence->row;
    struct finding *finding = g_new(struct finding, 1);
    *finding = (struct finding){
        .rule = rule,
        .severity = severity,
        .text = text,
        .when = describe_when(row->first_ns, subject ? row->first_ns : row->last_ns),
        .from_ns = row->first_ns,
        .to_ns = row->last_ns,
        .view = evidence->view,
        .grouping = evidence->grouping,
        .focus = row->focus,
        .subject = subject,
    };
    g_ptr_array_add(evidence->findings, finding);
    return finding;
}

static void raise_finding(const struct evidence *evidence, const char *rule, enum severity severity,
                          char *text)
{
    raise_about(evidence, rule, NULL, severity, text);
}

static void mention_repeats(struct finding *finding)
{
    g_autofree char *detail = finding->detail;
    finding->detail = g_strdup_printf("%s%s(and %s)", detail ? detail : "", detail ? " " : "",
                                      as_plural(finding->repeats, "shorter time").text);
}

static void judge_pause(const struct evidence *evidence)
{
    double wait_ns = number(evidence, "wait_ns"), work_ns = number(evidence, "work_ns");
    const char *late = cell(evidence, "late_thread")->text;
    if (wait_ns >= STALL_NS) {
        g_autofree char *who = late ? g_strdup_printf("\"%s\"", late) : g_strdup("a thread");
        struct finding *stall = raise_about(
            evidence, "safepoint-stall", who,
            wait_ns >= LONG_PAUSE_NS ? SEVERITY_SERIOUS : SEVERITY_WARNING,
            g_strdup_printf("All threads waited %s%s for %s to reach a safepoint",
                            at_least(evidence, "wait_ns"), as_duration(wait_ns).text, who));
        if (stall && cell(evidence, "late_in")->present)
            stall->detail = g_strconcat("in ", name(evidence, "late_in"), NULL);
    }
    const char *operation = cell(evidence, "operation")->text;
    if (work_ns >= LONG_PAUSE_NS)
        raise_about(evidence, "long-pause", operation,
                    work_ns >= SERIOUS_PAUSE_NS ? SEVERITY_SERIOUS : SEVERITY_WARNING,
                    g_strdup_printf("All threads stood still for %s in %s",
                                    as_duration(work_ns).text, operation));
}

/* Many short pauses, which the rule for long ones does not see. */
static void judge_operation(const struct evidence *evidence)
{
    double total_ns = number(evidence, "duration_ns"), share = total_ns / range_ns(evidence);
    if (share >= PAUSED_SHARE && total_ns >= LONG_PAUSE_NS &&
        number(evidence, "longest_ns") < total_ns / 2)
        raise_finding(evidence, "frequent-pauses",
                      share >= SERIOUS_PAUSED_SHARE ? SEVERITY_SERIOUS : SEVERITY_WARNING,
                      g_strdup_printf("%s for %s took %s of the time",
                                      as_plural(number(evidence, "count"), "pause").text,
                                      cell(evidence, "operation")->text,
                                      as_share(MIN(share, 1)).text));
}

static void judge_exceptions(const struct evidence *evidence)
{
    const char *thrown = name(evidence, "exception");
    double count = number(evidence, "count");
    bool fatal = !strcmp(thrown, "StackOverflowError") || !strcmp(thrown, "OutOfMemoryError");
    if (exceptions_row_is_probing(evidence->row) ||
        (count < MANY_EXCEPTIONS && !(fatal && evidence->row->stack)))
        return;
    bool sampled = coverage_throttled(evidence->query->model) && !fatal;
    raise_finding(evidence, fatal ? "fatal-error" : "many-exceptions",
                  fatal                      ? SEVERITY_SERIOUS
                  : count >= EXCEPTION_STORM ? SEVERITY_WARNING
                                             : SEVERITY_NOTE,
                  g_strdup_printf("%s%s %s%s from %s",
                                  cell(evidence, "count")->at_least ? "At least " : "",
                                  as_count(count).text, sampled ? "samples of " : "", thrown,
                                  name(evidence, "method")));
}

static bool is_recorders_doing(const struct evidence *evidence)
{
    return g_str_has_prefix(cell(evidence, "reason")->text, "jfrtui_");
}

/* A JDK method is inlined into many others, each of which loses its code once. That is normal,
 * and nothing that the user could mend. */
static void judge_deoptimized_method(const struct evidence *evidence)
{
    double lost = number(evidence, "lost");
    const char *reasons = cell(evidence, "reason")->text;
    if (lost >= MANY_LOST && !deopts_row_is_of_jdk(evidence->row))
        raise_finding(evidence, "repeated-deopts", SEVERITY_WARNING,
                      g_strdup_printf("%s lost its compiled code %s times (%.*s)",
                                      name(evidence, "method"), as_count(lost).text,
                                      (int)strcspn(reasons, ","), reasons));
}

static void judge_trap(const struct evidence *evidence)
{
    const char *action = cell(evidence, "action")->text;
    if (!strcmp(action, "make_not_compilable"))
        raise_finding(evidence, "not-compilable", SEVERITY_WARNING,
                      g_strdup_printf("The JIT gave up optimizing %s (%s)",
                                      name(evidence, "method"), cell(evidence, "reason")->text));
    else if (number(evidence, "count") >= TRAP_STORM && !is_recorders_doing(evidence))
        raise_finding(evidence, "trap-storm", SEVERITY_WARNING,
                      g_strdup_printf("%s fell back to the interpreter %s times (%s)",
                                      name(evidence, "method"),
                                      as_count(number(evidence, "count")).text,
                                      cell(evidence, "reason")->text));
}

static void judge_depth(const struct evidence *evidence)
{
    const char *thread = cell(evidence, "thread")->text, *through = cell(evidence, "through")->text;
    double used = number(evidence, "used_bytes"), size = number(evidence, "size_bytes");
    if (number(evidence, "depth") >= DEEP_STACK)
        raise_finding(evidence, "deep-stack", SEVERITY_NOTE,
                      g_strdup_printf("\"%s\" reached %s %s frames%s%s", thread,
                                      cell(evidence, "depth")->at_least ? "at least" : "exactly",
                                      as_count(number(evidence, "depth")).text, through ? ": " : "",
                                      through ? through : ""));
    if (size > 0 && used >= STACK_USED_SHARE * size)
        raise_finding(evidence, "stack-nearly-full", SEVERITY_WARNING,
                      g_strdup_printf("\"%s\" used %s of its %s stack", thread,
                                      as_share(MIN(used / size, 1)).text, as_bytes(size).text));
}

static void judge_initializer(const struct evidence *evidence)
{
    double own_ns = number(evidence, "own_ns");
    if (own_ns >= SLOW_START_NS && own_ns >= SLOW_START_SHARE * range_ns(evidence))
        raise_finding(evidence, "slow-initializer", SEVERITY_WARNING,
                      g_strdup_printf("The static initializer of %s took %s",
                                      name(evidence, "class"), as_duration(own_ns).text));
}

static void judge_startup_place(const struct evidence *evidence)
{
    enum activity activity = evidence->row->focus.key.major;
    double time_ns = number(evidence, "time_ns");
    bool idle =
        activity == ACTIVITY_IO || activity == ACTIVITY_WAITING || activity == ACTIVITY_BLOCKED;
    if (idle && time_ns >= SLOW_START_NS && number(evidence, "share") >= SLOW_START_SHARE)
        raise_finding(evidence, "startup-wait", SEVERITY_WARNING,
                      g_strdup_printf("The start-up spent %s %s%s in %s", as_duration(time_ns).text,
                                      activity == ACTIVITY_IO ? "on " : "", activity_name(activity),
                                      name(evidence, "method")));
}

typedef void rule(const struct evidence *evidence);

static void judge_table(struct evidence evidence, const struct table *table, rule *judge)
{
    evidence.table = table;
    for (guint i = 0; i < table->rows->len && !query_cancelled(evidence.query); i++) {
        evidence.row = table_row(table, i);
        judge(&evidence);
    }
}

/* Only a server's start-up has an end, before which waiting is a delay. */
static void judge_startup(const struct query *query, GPtrArray *findings)
{
    struct query range = *query;
    struct mark end;
    bool is_server = startup_find_end(query, &end) && end.time_ns > query->selection.from_ns;
    if (is_server)
        range.selection.to_ns = MIN(range.selection.to_ns, end.time_ns);
    struct evidence evidence = {&range, findings, view_find("startup")};
    struct report *report = startup_time_report(&range);
    if (is_server)
        judge_table(evidence, report_table(report, 1), judge_startup_place);
    judge_table(evidence, report_table(report, 2), judge_initializer);
    report_free(report);
}

static void free_finding(void *pointer)
{
    struct finding *finding = pointer;
    g_free(finding->text);
    g_free(finding->detail);
    g_free(finding->when);
    g_free(finding);
}

static int worse_first(const void *left, const void *right)
{
    return COMPARE((*(struct finding *const *)right)->severity,
                   (*(struct finding *const *)left)->severity);
}

GPtrArray *findings_collect(const struct query *query)
{
    static const struct {
        const char *view;
        int grouping;
        rule *judge;
    } rules[] = {
        {"pauses", PAUSES_BY_PAUSE, judge_pause},
        {"pauses", PAUSES_BY_OPERATION, judge_operation},
        {"exceptions", EXCEPTIONS_BY_CODE, judge_exceptions},
        {"deopts", DEOPTS_BY_METHOD, judge_deoptimized_method},
        {"deopts", DEOPTS_BY_SITE, judge_trap},
        {"depth", 0, judge_depth},
    };
    GPtrArray *findings = g_ptr_array_new_with_free_func(free_finding);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        struct evidence evidence = {query, findings, view_find(rules[i].view), rules[i].grouping};
        struct report *report = evidence.view->build(query, evidence.grouping);
        judge_table(evidence, report_table(report, 0), rules[i].judge);
        report_free(report);
    }
    judge_startup(query, findings);
    for (guint i = 0; i < findings->len; i++)
        if (((struct finding *)findings->pdata[i])->repeats)
            mention_repeats(findings->pdata[i]);
    g_ptr_array_sort(findings, worse_first);
    return findings;
}
