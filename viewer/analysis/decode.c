#include "analysis/decode.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 6 };

/* async-profiler's, when its setting says 0. */
#define DEFAULT_WALL_PERIOD_NS INT64_C(50000000)
/* Counts and sizes beyond this are damage, and would overflow sums. */
#define AMOUNT_LIMIT (INT64_C(1) << 52)

/* An event, with its source's fields in the source's order. */
struct input {
    struct decoder *decoder;
    const struct event *event;
    const struct field *const *field;
};

struct source {
    const char *type;
    enum fact_kind kind;
    bool (*read)(const struct input *input, struct fact *fact);
    const char *fields[MAX_FIELDS];
};

struct binding {
    const struct source *source;
    const struct field *fields[MAX_FIELDS];
};

struct decoder {
    const struct model *model;
    struct binding *bindings; /* by type index */
    GString *scratch;
    bool ours;
    bool errors_recorded; /* jdk.JavaErrorThrow was on */
    int64_t wall_period_ns;
    GByteArray *error_depths; /* by stack: see error_constructor_depth(), plus 1 */
};

static int64_t integer(const struct input *input, int field)
{
    int64_t value = event_integer(input->event, input->field[field]);
    return CLAMP(value, 0, AMOUNT_LIMIT);
}

static uint32_t symbol(const struct input *input, int field, enum shape shape)
{
    const struct field *found = input->field[field];
    return found && found->type->shape == shape ? event_symbol(input->event, found) : 0;
}

static uint32_t word(const struct input *input, int field)
{
    return input->field[field] ? event_word(input->event, input->field[field]) : 0;
}

static const char *word_text(const struct input *input, int field)
{
    return recording_word(input->decoder->model->recording, word(input, field));
}

static bool read_throw(const struct input *input, struct fact *fact)
{
    fact->subject = symbol(input, 0, SHAPE_CLASS);
    if (input->field[2]) {
        fact->id = symbol(input, 2, SHAPE_METHOD);
        fact->line = (int32_t)integer(input, 3);
        fact->flags |= integer(input, 4) ? FLAG_UNCAUGHT : 0;
    }
    fact->span_ns = 0;
    return true;
}

/* 1 if Error's constructor is the top frame, 2 if it is the second, else 0. */
static int error_constructor_depth(struct decoder *decoder, uint32_t stack_id)
{
    GByteArray *known = decoder->error_depths;
    if (stack_id >= known->len) {
        guint length = known->len;
        g_byte_array_set_size(known, stack_id + 1024);
        memset(known->data + length, 0, known->len - length);
    }
    if (!known->data[stack_id]) {
        const struct recording *recording = decoder->model->recording;
        const struct stack *stack = recording_stack(recording, stack_id);
        known->data[stack_id] = 1;
        for (uint32_t i = MIN(stack->frame_count, 2); i-- > 0;) {
            uint32_t method = recording_frame(recording, stack->frame_ids[i])->method_id;
            if (!strcmp(recording_method(recording, method)->class_name, "java.lang.Error"))
                known->data[stack_id] = i + 2;
        }
    }
    return known->data[stack_id] - 1;
}

/* The JDK reports an Error from Throwable's constructor, and then twice from Error's: as an
 * exception and as an error. Error's constructor leaves OutOfMemoryError out. */
static bool read_exception(const struct input *input, struct fact *fact)
{
    struct decoder *decoder = input->decoder;
    read_throw(input, fact);
    if (decoder->ours)
        return true;
    int depth = error_constructor_depth(decoder, fact->stack);
    if (depth == 1)
        return false;
    if (!decoder->errors_recorded || (fact->stack && depth == 0))
        return true;
    const char *name = recording_class(decoder->model->recording, fact->subject)->name;
    bool is_error = depth == 2 || g_str_has_suffix(name, "Error");
    return !is_error || !strcmp(name, "java.lang.OutOfMemoryError");
}

static bool read_exception_count(const struct input *input, struct fact *fact)
{
    fact->subject = symbol(input, 0, SHAPE_CLASS);
    fact->amount = integer(input, 2);
    fact->flags |= FLAG_COUNTED;
    return fact->amount > 0;
}

static bool read_exception_sample(const struct input *input, struct fact *fact)
{
    fact->subject = word(input, 0) | SUBJECT_IS_WORD;
    fact->span_ns = 0;
    return true;
}

static bool read_trap(const struct input *input, struct fact *fact)
{
    fact->subject = symbol(input, 0, SHAPE_METHOD);
    fact->word = word(input, 1);
    fact->detail = word(input, 2);
    fact->line = (int32_t)integer(input, 3);
    fact->id = (uint32_t)integer(input, 4);
    return true;
}

static bool read_frame_deopt(const struct input *input, struct fact *fact)
{
    fact->flags |= FLAG_NO_TRAP;
    return read_trap(input, fact);
}

static enum thread_state state_named(const char *name)
{
    if (g_str_has_prefix(name, "STATE_"))
        name += strlen("STATE_");
    if (!strcmp(name, "RUNNABLE") || !strcmp(name, "DEFAULT") || !*name)
        return STATE_RUNNING;
    if (!strcmp(name, "IN_NATIVE") || !strcmp(name, "SYSCALL"))
        return STATE_NATIVE;
    if (!strcmp(name, "IN_VM"))
        return STATE_IN_VM;
    return g_str_has_prefix(name, "BLOCKED") ? STATE_BLOCKED : STATE_WAITING;
}

static bool read_depth_sample(const struct input *input, struct fact *fact)
{
    fact->state = state_named(word_text(input, 0));
    fact->id = (uint32_t)integer(input, 1);
    fact->span_ns = bounded_span_ns(event_span_ns(input->event, input->field[2]));
    return true;
}

/* async-profiler writes one event for a run of samples of an idle thread. */
static bool read_wall_sample(const struct input *input, struct fact *fact)
{
    int64_t period_ns = input->decoder->wall_period_ns;
    fact->state = state_named(word_text(input, 0));
    fact->amount = CLAMP(integer(input, 1), 1, TIME_LIMIT_NS / period_ns);
    fact->span_ns = fact->amount * period_ns;
    return true;
}

static bool read_cpu_sample(const struct input *input, struct fact *fact)
{
    fact->state = state_named(word_text(input, 0));
    fact->amount = MAX(integer(input, 1), 1);
    return true;
}

static bool read_native_sample(const struct input *input, struct fact *fact)
{
    fact->state = STATE_NATIVE;
    return true;
}

static bool read_max_depth(const struct input *input, struct fact *fact)
{
    fact->id = (uint32_t)integer(input, 0);
    fact->flags |= integer(input, 1) ? FLAG_EXACT : 0;
    return true;
}

static bool read_stack_usage(const struct input *input, struct fact *fact)
{
    fact->amount = integer(input, 0);
    fact->id = (uint32_t)(integer(input, 1) / 1024);
    return true;
}

static bool read_class(const struct input *input, struct fact *fact)
{
    fact->subject = symbol(input, 0, SHAPE_CLASS);
    return true;
}

static bool read_compilation(const struct input *input, struct fact *fact)
{
    fact->subject = symbol(input, 0, SHAPE_METHOD);
    fact->line = (int32_t)integer(input, 1);
    fact->id = (uint32_t)integer(input, 2);
    fact->flags |= integer(input, 3) ? FLAG_OSR : 0;
    fact->flags |= input->field[4] && !integer(input, 4) ? FLAG_FAILED : 0;
    return true;
}

static bool read_thread(const struct input *input, struct fact *fact)
{
    uint32_t thread = symbol(input, 0, SHAPE_THREAD);
    if (thread)
        fact->thread = thread;
    return true;
}

static bool read_id_and_words(const struct input *input, struct fact *fact)
{
    fact->id = (uint32_t)integer(input, 0);
    fact->word = word(input, 1);
    fact->detail = word(input, 2);
    return true;
}

/* An operation outside a safepoint, such as a handshake, stops nobody. */
static bool read_operation(const struct input *input, struct fact *fact)
{
    return read_id_and_words(input, fact) && (!input->field[3] || integer(input, 3));
}

static bool read_stall(const struct input *input, struct fact *fact)
{
    fact->word = word(input, 0);
    fact->flags |= integer(input, 1) ? FLAG_COUNTED_LOOP : 0;
    return true;
}

static bool read_gc(const struct input *input, struct fact *fact)
{
    fact->amount = input->field[3] ? bounded_span_ns(event_span_ns(input->event, input->field[3]))
                                   : fact->span_ns;
    return read_id_and_words(input, fact);
}

static bool read_heap(const struct input *input, struct fact *fact)
{
    fact->id = (uint32_t)integer(input, 0);
    fact->amount = integer(input, 1);
    fact->flags |= g_str_has_prefix(word_text(input, 2), "After") ? FLAG_AFTER_GC : 0;
    return true;
}

static int32_t millionths(const struct input *input, int field)
{
    double share = event_real(input->event, input->field[field]);
    return share > 0 ? (int32_t)(MIN(share, 1) * 1e6) : 0;
}

static bool read_cpu_load(const struct input *input, struct fact *fact)
{
    fact->amount = millionths(input, 0) + millionths(input, 1);
    fact->id = millionths(input, 2);
    fact->line = millionths(input, 3);
    return true;
}

static bool read_amount(const struct input *input, struct fact *fact)
{
    fact->amount = integer(input, 0);
    fact->id = (uint32_t)integer(input, 1);
    return true;
}

/* An exception's message is always the second field; "" stands for one that a type lacks. */
#define THROW_FIELDS                                                     \
    {                                                                    \
        "thrownClass", "message", "catchMethod", "catchLine", "uncaught" \
    }

static const struct source sources[] = {
    {"jdk.JavaExceptionThrow", FACT_EXCEPTION, read_exception, THROW_FIELDS},
    {"jdk.JavaErrorThrow", FACT_EXCEPTION, read_throw, THROW_FIELDS},
    {"jfrtui.ExceptionCount", FACT_EXCEPTION, read_exception_count, {"thrownClass", "", "count"}},
    {"datadog.ExceptionSample", FACT_EXCEPTION, read_exception_sample, {"type", "message"}},
    {"jdk.Deoptimization",
     FACT_DEOPT,
     read_trap,
     {"method", "reason", "action", "lineNumber", "compileId"}},
    {"jfrtui.FrameDeoptimization",
     FACT_DEOPT,
     read_frame_deopt,
     {"method", "cause", "", "", "compileId"}},
    {"jfrtui.StackDepth", FACT_WALL_SAMPLE, read_depth_sample, {"state", "depth", "weight"}},
    {"profiler.WallClockSample", FACT_WALL_SAMPLE, read_wall_sample, {"state", "samples"}},
    {"datadog.MethodSample", FACT_WALL_SAMPLE, read_wall_sample, {"state", "weight"}},
    {"jdk.ExecutionSample", FACT_CPU_SAMPLE, read_cpu_sample, {"state"}},
    {"jdk.CPUTimeSample", FACT_CPU_SAMPLE, read_cpu_sample},
    {"datadog.ExecutionSample", FACT_CPU_SAMPLE, read_cpu_sample, {"", "weight"}},
    {"jdk.NativeMethodSample", FACT_CPU_SAMPLE, read_native_sample},
    {"jfrtui.MaxStackDepth", FACT_MAX_DEPTH, read_max_depth, {"depth", "exact"}},
    {"jfrtui.StackUsage", FACT_STACK_USAGE, read_stack_usage, {"used", "size"}},
    {"jdk.ClassLoad", FACT_CLASS_LOAD, read_class, {"loadedClass"}},
    {"jdk.Compilation",
     FACT_COMPILATION,
     read_compilation,
     {"method", "compileLevel", "codeSize", "isOsr", "succeded" /* sic */}},
    {"jdk.ThreadStart", FACT_THREAD_START, read_thread, {"thread"}},
    {"jdk.ThreadEnd", FACT_THREAD_END, read_thread, {"thread"}},
    {"jdk.SafepointBegin", FACT_SAFEPOINT_BEGIN, read_id_and_words, {"safepointId"}},
    {"jdk.SafepointStateSynchronization", FACT_SAFEPOINT_WAIT, read_id_and_words, {"safepointId"}},
    {"jdk.ExecuteVMOperation",
     FACT_VM_OPERATION,
     read_operation,
     {"safepointId", "operation", "", "safepoint"}},
    {"jdk.SafepointEnd", FACT_SAFEPOINT_END, read_id_and_words, {"safepointId"}},
    {"jfrtui.SafepointStall", FACT_STALL, read_stall, {"operation", "countedLoop"}},
    {"jdk.GCPhasePause", FACT_GC_PAUSE, read_id_and_words, {"gcId", "name"}},
    {"jdk.GarbageCollection", FACT_GC, read_gc, {"gcId", "name", "cause", "sumOfPauses"}},
    {"jdk.GCHeapSummary", FACT_HEAP, read_heap, {"gcId", "heapUsed", "when"}},
    {"jdk.CPULoad", FACT_CPU_LOAD, read_cpu_load, {"jvmUser", "jvmSystem", "jit", "gc"}},
    {"jfrtui.Phase", FACT_PHASE, read_id_and_words, {"", "name"}},
    {"jfrtui.ExceptionsOmitted", FACT_OMITTED, read_class, {"thrownClass"}},
    {"jfrtui.Notice", FACT_NOTICE, read_id_and_words, {"", "probe", "text"}},
    {"jfrtui.Gap", FACT_GAP, read_id_and_words, {"", "probe"}},
    {"jdk.DataLoss", FACT_DATA_LOSS, read_amount, {"amount"}},
    {"jdk.ExceptionStatistics", FACT_THROWABLE_TOTAL, read_amount, {"throwables"}},
    {"jfrtui.SampleStatistics", FACT_SAMPLE_FAILURES, read_amount, {"failed", "taken"}},
    {"jfrtui.OsrTransfers", FACT_OSR_TOTAL, read_amount, {"count"}},
};

/* What makes one event of any type weigh more than another, the first found winning. An
 * allocation in a new TLAB stands for the whole buffer. */
static const struct field *weight_field(const struct type *type)
{
    static const char *const names[] = {"weight", "samples", "tlabSize", "allocationSize"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const struct field *field = type_field(type, names[i]);
        if (field && (field->type->kind == JFR_INT || field->type->kind == JFR_LONG))
            return field;
    }
    if (!strcmp(type->name, "jfrtui.ExceptionCount"))
        return type_field(type, "count");
    static const char *const waits[] = {
        "jdk.JavaMonitorEnter", "jdk.JavaMonitorWait", "jdk.ThreadPark",
        "jdk.ThreadSleep",      "jdk.SocketRead",      "jdk.SocketWrite",
        "jdk.FileRead",         "jdk.FileWrite",       NULL,
    };
    return g_strv_contains(waits, type->name) ? type->duration : NULL;
}

enum column_kind decode_event_unit(const struct type *type)
{
    const struct field *weight = type ? weight_field(type) : NULL;
    if (weight && weight->unit == UNIT_TIMESPAN)
        return COLUMN_DURATION;
    return weight && weight->unit == UNIT_BYTES ? COLUMN_BYTES : COLUMN_COUNT;
}

static bool read_any(const struct input *input, struct fact *fact)
{
    const struct field *weight = input->field[0];
    fact->subject = symbol(input, 1, SHAPE_CLASS);
    if (weight && weight->unit == UNIT_TIMESPAN)
        fact->amount = fact->span_ns = bounded_span_ns(event_span_ns(input->event, weight));
    else if (weight)
        fact->amount = integer(input, 0);
    return true;
}

static const struct source any_source = {"", FACT_EVENT, read_any};

enum fact_kind decode_kind_of(const char *event_type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (!strcmp(sources[i].type, event_type))
            return sources[i].kind;
    return FACT_EVENT;
}

static int64_t wall_period_ns(const struct model *model)
{
    const char *period = model_setting(model, "jdk.ExecutionSample", "wall");
    if (!period)
        period = model_setting(model, "jdk.ExecutionSample", "interval");
    int64_t period_ns = period ? strtoll(period, NULL, 10) : 0;
    return period_ns > 0 ? MIN(period_ns, TIME_LIMIT_NS) : DEFAULT_WALL_PERIOD_NS;
}

static void bind_sources(struct decoder *decoder, struct chunk *chunk, uint32_t kinds)
{
    const struct schema *schema = chunk_schema(chunk);
    /* Our jdk.ExecutionSample only repeats some of jfrtui.StackDepth, for other tools. */
    if (schema_find(schema, "jfrtui.StackDepth"))
        kinds &= ~KIND(FACT_CPU_SAMPLE);
    for (const struct source *source = sources; source < sources + G_N_ELEMENTS(sources);
         source++) {
        const struct type *type =
            kinds & KIND(source->kind) ? schema_find(schema, source->type) : NULL;
        if (!type || type->kind != JFR_EVENT)
            continue;
        struct binding *binding = &decoder->bindings[type->index];
        binding->source = source;
        for (int i = 0; i < MAX_FIELDS && source->fields[i]; i++)
            binding->fields[i] = type_field(type, source->fields[i]);
        chunk_want(chunk, type);
    }
}

struct decoder *decoder_new(const struct model *model, struct chunk *chunk, uint32_t kinds,
                            const char *event_type)
{
    const struct schema *schema = chunk_schema(chunk);
    const char *errors = model_setting(model, "jdk.JavaErrorThrow", "enabled");
    struct decoder *decoder = g_new(struct decoder, 1);
    *decoder = (struct decoder){
        .model = model,
        .bindings = g_new0(struct binding, schema->type_count),
        .scratch = g_string_new(NULL),
        .ours = schema_find(schema, "jfrtui.ExceptionCount") != NULL,
        .errors_recorded =
            schema_find(schema, "jdk.JavaErrorThrow") && g_strcmp0(errors, "false") != 0,
        .wall_period_ns = wall_period_ns(model),
        .error_depths = g_byte_array_new(),
    };
    const struct type *type = event_type ? schema_find(schema, event_type) : NULL;
    if (type && type->kind == JFR_EVENT) {
        decoder->bindings[type->index] =
            (struct binding){&any_source, {weight_field(type), type_field(type, "thrownClass")}};
        chunk_want(chunk, type);
    } else if (!event_type) {
        bind_sources(decoder, chunk, kinds);
    }
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    g_byte_array_unref(decoder->error_depths);
    g_string_free(decoder->scratch, true);
    g_free(decoder->bindings);
    g_free(decoder);
}

bool decoder_read(struct decoder *decoder, const struct event *event, struct fact *fact)
{
    const struct binding *binding = &decoder->bindings[event->type->index];
    *fact = (struct fact){
        .time_ns = model_relative_ns(decoder->model, event->start_ns),
        .ref = event->ref,
        .thread = event_thread(event),
        .stack = event_stack(event),
        .kind = binding->source->kind,
        .span_ns = bounded_span_ns(event->duration_ns),
        .amount = 1,
    };
    return binding->source->read(&(struct input){decoder, event, binding->fields}, fact);
}

struct text decoder_message(struct decoder *decoder, const struct event *event)
{
    return event_text(event, decoder->bindings[event->type->index].fields[1], decoder->scratch);
}
