#include "output/export/trace.h"

#include "analysis/stack.h"
#include "reader/format.h"

#include <math.h>
#include <yajl/yajl_gen.h>

/* Frames kept in an event's arguments, and in a thread's chart of sampled stacks. */
enum { ARGUMENT_FRAMES = 8, CHARTED_FRAMES = 200 };

/* Samples come a little late or early; a longer silence than this ends their slices. */
enum { SAMPLE_SLACK_NS = 100000 };

enum { BATCH_BYTES = 64 << 10 };

/* A frame that consecutive samples of a thread have in common. */
struct open_frame {
    uint32_t method;
    int64_t start_ns;
};

/* One row in the viewer. Slices on a row must nest, so each type of lasting event has its own. */
struct track {
    uint64_t key; /* the thread above its topic's quark: threads may share a name */
    int id;
    GArray *open_frames;
    int64_t sampled_until_ns;
};

struct trace {
    const struct query *query;
    struct recording *recording;
    FILE *out;
    yajl_gen json;
    GHashTable *tracks;      /* by their keys */
    GHashTable *stack_texts; /* stack id to a JSON string */
    GString *text, *digits;
};

static void write_when_over(struct trace *trace, size_t least_bytes)
{
    const unsigned char *bytes;
    size_t size;
    yajl_gen_get_buf(trace->json, &bytes, &size);
    if (size > least_bytes) {
        fwrite(bytes, 1, size, trace->out);
        yajl_gen_clear(trace->json);
    }
}

static void put_text(struct trace *trace, const char *text)
{
    yajl_gen_string(trace->json, (const unsigned char *)text, strlen(text));
}

static void put_member(struct trace *trace, const char *key, const char *text)
{
    put_text(trace, key);
    put_text(trace, text);
}

static void put_number(struct trace *trace, const char *key, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", isfinite(number) ? number : 0);
    put_text(trace, key);
    yajl_gen_number(trace->json, digits, strlen(digits));
}

/* Without printf, which would take a tenth of the time. */
static void put_digits(struct trace *trace, const char *key)
{
    put_text(trace, key);
    yajl_gen_number(trace->json, trace->digits->str, trace->digits->len);
}

static void put_microseconds(struct trace *trace, const char *key, int64_t time_ns)
{
    GString *digits = g_string_truncate(trace->digits, 0);
    time_ns = MAX(time_ns, 0);
    format_digits(digits, time_ns / 1000, 1);
    format_digits(g_string_append_c(digits, '.'), time_ns % 1000, 3);
    put_digits(trace, key);
}

/* Leaves the record's arguments open, for end_record(). */
static void begin_record(struct trace *trace, const char *phase, const char *name, int track,
                         int64_t start_ns, int64_t duration_ns)
{
    yajl_gen_map_open(trace->json);
    put_member(trace, "ph", phase);
    put_member(trace, "name", name);
    put_text(trace, "pid");
    yajl_gen_number(trace->json, "1", 1);
    format_digits(g_string_truncate(trace->digits, 0), track, 1);
    put_digits(trace, "tid");
    put_microseconds(trace, "ts", start_ns);
    if (*phase == 'X')
        put_microseconds(trace, "dur", duration_ns);
    put_text(trace, "args");
    yajl_gen_map_open(trace->json);
}

static void end_record(struct trace *trace)
{
    yajl_gen_map_close(trace->json);
    yajl_gen_map_close(trace->json);
    write_when_over(trace, BATCH_BYTES);
}

/* GLib's own hash of 64 bits takes only the low half. */
static guint hash_track_key(const void *key)
{
    return *(const uint64_t *)key % G_MAXINT;
}

static void free_track(void *track)
{
    g_array_unref(((struct track *)track)->open_frames);
    g_free(track);
}

static struct track *track_for(struct trace *trace, const struct event *event, const char *topic)
{
    uint32_t thread = event_thread(event);
    uint64_t key = (uint64_t)thread << 32 | g_quark_from_string(topic);
    struct track *track = g_hash_table_lookup(trace->tracks, &key);
    if (track)
        return track;
    track = g_new(struct track, 1);
    *track = (struct track){key, (int)g_hash_table_size(trace->tracks) + 2,
                            g_array_new(false, false, sizeof(struct open_frame))};
    g_hash_table_insert(trace->tracks, &track->key, track);
    g_string_assign(trace->text, thread ? recording_thread(trace->recording, thread)->name : "JVM");
    if (topic)
        g_string_append_printf(trace->text, ": %s", topic);
    begin_record(trace, "M", "thread_name", track->id, 0, 0);
    put_member(trace, "name", trace->text->str);
    end_record(trace);
    return track;
}

static void close_frames(struct trace *trace, struct track *track, guint kept)
{
    for (guint i = kept; i < track->open_frames->len; i++) {
        const struct open_frame *frame = &g_array_index(track->open_frames, struct open_frame, i);
        const struct method *method = recording_method(trace->recording, frame->method);
        g_string_printf(trace->text, "%s.%s", method->class_name, method->name);
        begin_record(trace, "X", trace->text->str, track->id, frame->start_ns,
                     track->sampled_until_ns - frame->start_ns);
        end_record(trace);
    }
    g_array_set_size(track->open_frames, kept);
}

/* Joins a thread's samples into slices, one for each frame for as long as it stays on the stack. */
static void add_sample(struct trace *trace, const struct event *event, int64_t start_ns)
{
    struct track *track = track_for(trace, event, "stack");
    const struct stack *stack = recording_stack(trace->recording, event_stack(event));
    GArray *open = track->open_frames;
    bool follows = llabs(start_ns - track->sampled_until_ns) < SAMPLE_SLACK_NS;
    if (follows)
        start_ns = track->sampled_until_ns;
    else
        close_frames(trace, track, 0);
    guint count = MIN(stack->frame_count, CHARTED_FRAMES);
    for (guint level = 0; level < count; level++) {
        uint32_t frame_id = stack->frame_ids[stack->frame_count - 1 - level];
        struct open_frame frame = {recording_frame(trace->recording, frame_id)->method_id,
                                   start_ns};
        if (level < open->len &&
            g_array_index(open, struct open_frame, level).method == frame.method)
            continue;
        close_frames(trace, track, level);
        g_array_append_val(open, frame);
    }
    close_frames(trace, track, count);
    int64_t weight_ns = event_span_ns(event, type_field(event->type, "weight"));
    track->sampled_until_ns = start_ns + CLAMP(weight_ns, 0, INT64_MAX / 4);
}

static char *quoted(const GString *text)
{
    const unsigned char *bytes;
    size_t size;
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_string(json, (const unsigned char *)text->str, text->len);
    yajl_gen_get_buf(json, &bytes, &size);
    char *copy = g_strndup((const char *)bytes, size);
    yajl_gen_free(json);
    return copy;
}

static const char *stack_text(struct trace *trace, uint32_t stack)
{
    char *known = g_hash_table_lookup(trace->stack_texts, GUINT_TO_POINTER(stack));
    if (known)
        return known;
    g_autoptr(GArray) lines = stack_lines(trace->query->model, stack, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < MIN(lines->len, ARGUMENT_FRAMES); i++)
        g_string_append_printf(text, "%s%s", i ? "\n" : "",
                               g_array_index(lines, struct stack_line, i).name);
    known = quoted(text);
    g_hash_table_insert(trace->stack_texts, GUINT_TO_POINTER(stack), known);
    return known;
}

/* Stacks are most of the output, so each is escaped once. yajl copies a number's text as it is. */
static void put_stack(struct trace *trace, const char *key, uint32_t stack)
{
    const char *text = stack_text(trace, stack);
    put_text(trace, key);
    yajl_gen_number(trace->json, text, strlen(text));
}

static const char *field_text(struct trace *trace, const struct event *event,
                              const struct field *field)
{
    struct value value = event_value(event, field);
    format_value(g_string_truncate(trace->text, 0), &value);
    return trace->text->str;
}

static void add_event(struct trace *trace, const struct event *event, int64_t start_ns)
{
    const struct type *type = event->type;
    const char *label = type->label ? type->label : type->name;
    bool lasts = event->duration_ns > 0;
    int track = track_for(trace, event, lasts || !type->thread ? label : NULL)->id;
    const struct field *subject = type_field(type, "thrownClass");
    if (g_str_equal(type->name, "jfrtui.Phase"))
        subject = type_field(type, "name");
    begin_record(trace, lasts ? "X" : "i", subject ? field_text(trace, event, subject) : label,
                 track, start_ns, event->duration_ns);
    put_member(trace, "type", type->name);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const struct field *field = &type->fields[i];
        if (field == type->stack && event_stack(event))
            put_stack(trace, field->name, event_stack(event));
        else if (field != type->stack && field != type->start_time && field != type->duration &&
                 field != type->thread)
            put_member(trace, field->name, field_text(trace, event, field));
    }
    end_record(trace);
}

static void add_counters(struct trace *trace, const struct event *event, int64_t start_ns)
{
    begin_record(trace, "C", "CPU %", 1, start_ns, 0);
    for (uint32_t i = 0; i < event->type->field_count; i++) {
        const struct field *field = &event->type->fields[i];
        if (field->unit == UNIT_PERCENTAGE)
            put_number(trace, field->name, round(event_real(event, field) * 1000) / 10);
    }
    end_record(trace);
}

static bool is_sample(const struct type *type)
{
    return g_str_equal(type->name, "jfrtui.StackDepth");
}

static bool is_cpu_load(const struct type *type)
{
    return g_str_equal(type->name, "jdk.CPULoad");
}

/* What happens in a thread or takes time. The rest describes the JVM and has no place in time. */
static bool belongs_in_trace(const struct type *type, const struct schema *schema)
{
    if (g_str_equal(type->name, "jdk.ExecutionSample"))
        return !schema_find(schema, "jfrtui.StackDepth");
    if (g_str_has_prefix(type->name, "jdk.Active"))
        return false;
    return type->thread || type->duration || is_cpu_load(type) ||
           g_str_has_prefix(type->name, "jfrtui.");
}

static void add_chunk(struct trace *trace, struct chunk *chunk, struct matcher *matcher)
{
    const struct schema *schema = chunk_schema(chunk);
    const char *only = trace->query->focus.event_type;
    for (uint32_t i = 0; i < schema->type_count; i++) {
        const struct type *type = &schema->types[i];
        if (type->start_time &&
            (only ? g_str_equal(type->name, only) : belongs_in_trace(type, schema)))
            chunk_want(chunk, type);
    }
    double origin_ns = (double)model_about(trace->query->model)->origin_ns;
    for (struct event event; chunk_next(chunk, &event);) {
        if (!matcher_accepts(matcher, &event) || fabs((double)event.start_ns - origin_ns) > 1e18)
            continue;
        int64_t start_ns = event.start_ns - model_about(trace->query->model)->origin_ns;
        if (is_sample(event.type))
            add_sample(trace, &event, start_ns);
        else if (is_cpu_load(event.type))
            add_counters(trace, &event, start_ns);
        else
            add_event(trace, &event, start_ns);
    }
}

void export_trace(FILE *out, const struct query *query)
{
    struct trace trace = {query,
                          model_recording(query->model),
                          out,
                          yajl_gen_alloc(NULL),
                          g_hash_table_new_full(hash_track_key, g_int64_equal, NULL, free_track),
                          g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          g_string_new(NULL),
                          g_string_new(NULL)};
    yajl_gen_map_open(trace.json);
    put_text(&trace, "traceEvents");
    yajl_gen_array_open(trace.json);
    const char *main_class = model_about(query->model)->main_class;
    begin_record(&trace, "M", "process_name", 1, 0, 0);
    put_member(&trace, "name", main_class ? main_class : "JVM");
    end_record(&trace);

    struct matcher *matcher = matcher_new(query->model, &query->selection);
    size_t chunk_count = recording_chunk_count(trace.recording);
    query->progress->total_bytes = chunk_count;
    for (size_t i = 0; i < chunk_count; query->progress->done_bytes = ++i) {
        struct chunk *chunk = chunk_open(trace.recording, i);
        add_chunk(&trace, chunk, matcher);
        chunk_close(chunk);
    }
    GHashTableIter tracks;
    g_hash_table_iter_init(&tracks, trace.tracks);
    for (void *track; g_hash_table_iter_next(&tracks, NULL, &track);)
        close_frames(&trace, track, 0);
    yajl_gen_array_close(trace.json);
    yajl_gen_map_close(trace.json);
    write_when_over(&trace, 0);
    fputc('\n', out);

    matcher_free(matcher);
    yajl_gen_free(trace.json);
    g_hash_table_unref(trace.tracks);
    g_hash_table_unref(trace.stack_texts);
    g_string_free(trace.text, true);
    g_string_free(trace.digits, true);
}
