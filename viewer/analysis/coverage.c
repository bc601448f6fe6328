#include "analysis/coverage.h"

#include "analysis/code.h"
#include "analysis/units.h"

#include <string.h>

/* Below this share, failed samples change no answer. */
#define NOTABLE_FAILURE_SHARE 0.01

static const struct topic_info {
    const char *things;
    uint32_t kinds;
    const char *probe; /* the recorder's name for it */
    const char *type;
} topics[TOPIC_COUNT] = {
    [TOPIC_EXCEPTIONS] = {"exceptions", KIND(FACT_EXCEPTION), "exceptions",
                          "jdk.JavaExceptionThrow"},
    [TOPIC_DEOPTS] = {"deoptimizations", KIND(FACT_DEOPT), "deoptimizations", "jdk.Deoptimization"},
    [TOPIC_SAMPLES] = {"samples", FACTS_SAMPLES, "samples", "jdk.ExecutionSample"},
    [TOPIC_PAUSES] = {"safepoints", FACTS_PAUSES, "safepoints", "jdk.SafepointBegin"},
    [TOPIC_CLASSES] = {"class loads", KIND(FACT_CLASS_LOAD), "start-up", "jdk.ClassLoad"},
    [TOPIC_COMPILATIONS] = {"compilations", KIND(FACT_COMPILATION), "start-up", "jdk.Compilation"},
    [TOPIC_GC] = {"garbage collections", KIND(FACT_GC), "start-up", "jdk.GarbageCollection"},
};

static bool setting_is(const struct model *model, const char *type, const char *name,
                       const char *value)
{
    return g_strcmp0(model_setting(model, type, name), value) == 0;
}

static const char *exception_throttle(const struct model *model)
{
    const char *rate = model_setting(model, "jdk.JavaExceptionThrow", "throttle");
    bool on = setting_is(model, "jdk.JavaExceptionThrow", "enabled", "true");
    return on && rate && strcmp(rate, "off") != 0 ? rate : NULL;
}

bool coverage_throttled(const struct model *model)
{
    return exception_throttle(model) ||
           recording_find_event_type(model->recording, "datadog.ExceptionSample");
}

/* The shortest event of the topic that Flight Recorder was told to write; 0 for all. */
static int64_t threshold_ns(const struct model *model, const struct topic_info *topic)
{
    const char *threshold = model_setting(model, topic->type, "threshold");
    int64_t ns;
    bool on = setting_is(model, topic->type, "enabled", "true");
    return on && threshold && parse_duration(threshold, &ns) ? ns : 0;
}

static void note_throwable_total(const struct query *query, struct report *report)
{
    g_autoptr(GArray) totals = facts_sorted(query, KIND(FACT_THROWABLE_TOTAL));
    if (totals->len < 2)
        return;
    const struct fact *first = &g_array_index(totals, struct fact, 0);
    const struct fact *last = &g_array_index(totals, struct fact, totals->len - 1);
    if (last->amount > first->amount)
        report_note(report, "The JVM's own count of exceptions rose by %s from %s to %s.",
                    as_count(last->amount - first->amount).text, as_time(first->time_ns).text,
                    as_time(last->time_ns).text);
}

static bool check_exception_settings(const struct query *query, struct report *report)
{
    const struct model *model = query->model;
    if (exception_throttle(model))
        report_note(report,
                    "The exceptions are samples: Flight Recorder throttled them to %s. For all, "
                    "set jdk.JavaExceptionThrow#throttle=off, or use `jfrtui record`.",
                    exception_throttle(model));
    else if (coverage_throttled(model))
        report_note(report, "The exceptions are samples, taken by Datadog's profiler.");
    else if (!model->about.ours &&
             setting_is(model, "jdk.JavaExceptionThrow", "enabled", "false") &&
             facts_exist(query, KIND(FACT_EXCEPTION)))
        report_note(report, "Only Errors were recorded: jdk.JavaExceptionThrow was off.");
    else
        return false;
    note_throwable_total(query, report);
    return true;
}

static void note_sample_failures(const struct query *query, struct report *report)
{
    struct query whole = query_whole(query);
    g_autoptr(GArray) totals = facts_sorted(&whole, KIND(FACT_SAMPLE_FAILURES));
    const struct fact *last =
        totals->len ? &g_array_index(totals, struct fact, totals->len - 1) : NULL;
    if (last && (double)last->amount > NOTABLE_FAILURE_SHARE * last->id)
        report_note(report, "%s failed, beside %s taken.", as_plural(last->amount, "sample").text,
                    as_count(last->id).text);
}

static void note_notice(const struct model *model, const struct fact *notice, struct report *report)
{
    report_note(report, "The recorder says of %s: %s",
                recording_word(model->recording, notice->word),
                recording_word(model->recording, notice->detail));
}

static bool check_recorder(const struct query *query, const struct topic_info *topic,
                           struct report *report)
{
    struct query until = query_until(query);
    g_autoptr(GArray) facts =
        facts_sorted(&until, KIND(FACT_NOTICE) | KIND(FACT_GAP) | KIND(FACT_DATA_LOSS));
    bool incomplete = false;
    double lost_bytes = 0;
    for (guint i = 0; i < facts->len; i++) {
        const struct fact *fact = &g_array_index(facts, struct fact, i);
        const char *probe = recording_word(query->model->recording, fact->word);
        bool in_range = selection_overlaps(&query->selection, fact->time_ns, fact->span_ns);
        bool dropped = !strcmp(probe, "recording");
        if (fact->kind == FACT_DATA_LOSS && in_range) {
            lost_bytes += (double)fact->amount;
        } else if (fact->kind == FACT_NOTICE && !strcmp(probe, topic->probe)) {
            note_notice(query->model, fact, report);
        } else if (fact->kind == FACT_GAP && in_range && dropped) {
            report_note(report,
                        "The events from %s to %s were dropped to bound the file's size; their "
                        "exceptions are still counted, but not by time or thread.",
                        as_time(fact->time_ns).text, as_time(fact->time_ns + fact->span_ns).text);
            if (topic == &topics[TOPIC_EXCEPTIONS] && selection_is_all(&query->selection))
                continue;
        } else if (fact->kind == FACT_GAP && in_range && !strcmp(probe, topic->probe)) {
            report_note(report, "The probe for %s saw nothing from %s to %s.", probe,
                        as_time(fact->time_ns).text, as_time(fact->time_ns + fact->span_ns).text);
        } else {
            continue;
        }
        incomplete = true;
    }
    if (lost_bytes > 0)
        report_note(report, "The recorder lost %s of events to full buffers.",
                    as_bytes(lost_bytes).text);
    return incomplete;
}

static bool check_damage(const struct model *model, struct report *report)
{
    g_auto(GStrv) damage = recording_damage(model->recording);
    if (damage[0])
        report_note(report, "The recording is damaged, and only its whole part is counted.");
    return damage[0] != NULL;
}

bool coverage_check(const struct query *query, enum topic index, struct report *report)
{
    const struct topic_info *topic = &topics[index];
    struct report *unread = report ? NULL : report_new();
    report = report ? report : unread;

    bool incomplete = check_recorder(query, topic, report);
    incomplete |= check_damage(query->model, report);
    if (index == TOPIC_EXCEPTIONS)
        incomplete |= check_exception_settings(query, report);
    if (index == TOPIC_SAMPLES)
        note_sample_failures(query, report);
    int64_t shortest_ns = threshold_ns(query->model, topic);
    if (shortest_ns > 0 && index != TOPIC_EXCEPTIONS) {
        report_note(report, "Flight Recorder kept only %s of %s or more.", topic->things,
                    as_duration(shortest_ns).text);
        incomplete = true;
    }
    report_free(unread);
    return incomplete;
}

bool coverage_check_omitted(const struct query *query, struct report *report)
{
    struct model *model = query->model;
    struct query until = query_until(query);
    g_autoptr(GArray) sites = facts_sorted(&until, KIND(FACT_OMITTED));
    if (sites->len == 0)
        return false;
    const struct fact *first = &g_array_index(sites, struct fact, 0);
    report_note(report,
                "From %s the JIT reused one %s in %s%s, and those throws cannot be counted. "
                "-XX:-OmitStackTraceInFastThrow shows them all.",
                as_time(first->time_ns).text, code_short(code_class_name(model, first->subject)),
                code_short(code_site_name(model, code_site(model, first->stack, 0))),
                sites->len > 1 ? " and elsewhere" : "");
    return true;
}

void coverage_note_all(const struct query *query, struct report *report)
{
    coverage_check_omitted(query, report);
    for (int topic = 0; topic < TOPIC_COUNT; topic++)
        if (query->model->about.ours || facts_exist(query, topics[topic].kinds))
            coverage_check(query, topic, report);
    check_damage(query->model, report);
    struct query whole = query_whole(query);
    g_autoptr(GArray) notices = facts_sorted(&whole, KIND(FACT_NOTICE));
    for (guint i = 0; i < notices->len; i++)
        note_notice(query->model, &g_array_index(notices, struct fact, i), report);
}

bool coverage_recorded(const struct query *query, enum topic index)
{
    const struct topic_info *topic = &topics[index];
    const struct model *model = query->model;
    const char *enabled = model_setting(model, topic->type, "enabled");
    if (facts_exist(query, topic->kinds))
        return true;
    if (enabled)
        return !strcmp(enabled, "true") && threshold_ns(model, topic) == 0;
    /* A probe of ours declares its types when it starts. */
    return model->about.ours && recording_find_event_type(model->recording, topic->type);
}

void coverage_note_empty(const struct query *query, enum topic index, struct report *report)
{
    const struct topic_info *topic = &topics[index];
    if (facts_exist(query, topic->kinds))
        report_note(report, "The recording has %s, but none in this selection.", topic->things);
    else if (coverage_recorded(query, index))
        report_note(report, "%s was being recorded, and there were none.", topic->type);
    else if (query->model->about.ours)
        report_note(report, "The recording has no %s events: the probe for %s was off.",
                    topic->type, topic->probe);
    else
        report_note(report,
                    "The recording has no %s events. To get them, run `jfrtui record -- COMMAND`, "
                    "or give Flight Recorder -XX:StartFlightRecording:%s#%s (JDK 17 and later).",
                    topic->type, topic->type,
                    threshold_ns(query->model, topic) ? "threshold=0ms" : "enabled=true");
}
