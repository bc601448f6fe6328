/* Records uncommon traps, and frames that are deoptimized without one. */
#include "hotspot/bytecodes.h"
#include "hotspot/compiler.h"
#include "hotspot/deoptimization.h"
#include "hotspot/vm.h"
#include "journal/names.h"
#include "journal/stacks.h"
#include "probes/compilations.h"
#include "probes/jdk_fields.h"
#include "probes/probe.h"

#include <pthread.h>

static const char probe_name[] = "deoptimizations";

static struct jfr_type type_bytecode = ENUMERATION("jdk.types.Bytecode", "bytecode", "Instruction");
static struct jfr_type type_reason =
    ENUMERATION("jdk.types.DeoptimizationReason", "reason", "Reason");
static struct jfr_type type_action =
    ENUMERATION("jdk.types.DeoptimizationAction", "action", "Action");
static struct jfr_type type_cause =
    ENUMERATION("jfrtui.types.DeoptimizationCause", "cause", "Cause");

static struct jfr_type event_trap = {
    .name = "jdk.Deoptimization",
    .kind = JFR_EVENT,
    .label = "Deoptimization",
    .description =
        "Compiled code met a case that it was not made for, and left it to the interpreter",
    CATEGORY("Java Virtual Machine", "Compiler"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD, FIELD_STACK_TRACE, FIELD_COMPILE_ID,
               FIELD_POOLED("compiler", type_compiler, "Compiler"),
               FIELD_POOLED("method", type_method, "Method"),
               {"lineNumber", &jfr_int, "Line Number"}, {"bci", &jfr_int, "Bytecode Index"},
               FIELD_POOLED("instruction", type_bytecode, "Instruction"),
               FIELD_POOLED("reason", type_reason, "Reason"),
               FIELD_POOLED("action", type_action, "Action")),
};

static struct jfr_type event_frame = {
    .name = "jfrtui.FrameDeoptimization",
    .kind = JFR_EVENT,
    .label = "Frame Deoptimization",
    .description = "A running compiled method went back to the interpreter without a trap",
    CATEGORY("Java Virtual Machine", "Compiler"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD, FIELD_STACK_TRACE,
               FIELD_POOLED("method", type_method, "Compiled Method"),
               FIELD_POOLED("cause", type_cause, "Cause"), FIELD_COMPILE_ID),
};

static struct jfr_type event_osr = {
    .name = "jfrtui.OsrTransfers",
    .kind = JFR_EVENT,
    .label = "On-Stack Replacements",
    .description = "Loops that left C1's code for better code, since the recording began",
    CATEGORY("Java Virtual Machine", "Compiler"),
    JFR_FIELDS(FIELD_START_TIME, {"count", &jfr_long, "Count"}),
};

static jvmtiEnv *jvmti;
static _Atomic int64_t osr_count;
static int64_t written_osr_count;

/* C2's thread may announce its blob while the probe starts or stops. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;

static const char *cause_of(const struct deoptimization *seen)
{
    if (seen->kind == DEOPTIMIZED_BY_PREDICATE)
        return "predicate_failed";
    if (seen->kind == DEOPTIMIZED_BY_PATCHING)
        return "code_patching";
    if (seen->kind == DEOPTIMIZED_AS_INVALID)
        return compilations_was_discarded(seen->code.compile_id) ? "jfrtui_retransform"
                                                                 : "invalidated";
    return session.options.exceptions == EXCEPTIONS_THROWN ? "jfrtui_exceptions_thrown" : NULL;
}

static void on_deoptimized(const struct deoptimization *seen)
{
    if (seen->kind == DEOPTIMIZED_FOR_OSR) {
        osr_count++;
        return;
    }
    struct lane *lane = journal_enter();
    if (!lane)
        return;
    struct app_thread *thread = threads_current();
    struct jfr_value now = {.integer = journal_now()},
                     thread_key = {.key = threads_key(lane, thread)},
                     id = {.integer = seen->code.compile_id}, stack = {0};
    if (thread)
        stack.key = stacks_capture(lane, &(struct stack_request){thread, .at = &seen->frame}).key;

    struct scope scope = seen->scope;
    if (seen->kind == DEOPTIMIZED_BY_TRAP) {
        const char *instruction = bytecode_name(bytecode_at(scope.method, scope.bci));
        JOURNAL_WRITE(lane, &event_trap, now, thread_key, stack, id,
                      {.key = journal_name(lane, &type_compiler, compiler_name(seen->code.level))},
                      {.key = names_vm_method(lane, scope.method)},
                      {.integer = metadata_line(scope.method, scope.bci)},
                      {.integer = names_vm_original_bci(scope.method, scope.bci)},
                      {.key = journal_name(lane, &type_bytecode, instruction)},
                      {.key = journal_name(lane, &type_reason, seen->reason)},
                      {.key = journal_name(lane, &type_action, seen->action)});
    } else {
        JOURNAL_WRITE(lane, &event_frame, now, thread_key, stack,
                      {.key = names_vm_method(lane, seen->code.method)},
                      {.key = journal_name(lane, &type_cause, cause_of(seen))}, id);
    }
    journal_leave(lane);
}

static void redirect_blobs(void)
{
    if (!deoptimization_observe(on_deoptimized))
        probe_warn(probe_name, "not all are recorded: the JVM's code could not be hooked");
    /* Each of the JVM's later stubs would wake its service thread. */
    if (deoptimization_has_both_blobs())
        probe_event(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, false);
}

static void JNICALL on_code(jvmtiEnv *env, const char *name, const void *code, jint bytes)
{
    if (!deoptimization_offer_code(name, (uintptr_t)code, bytes))
        return;
    pthread_mutex_lock(&lock);
    if (started)
        redirect_blobs();
    pthread_mutex_unlock(&lock);
}

static void prepare(void)
{
    struct jfr_type *types[] = {&type_bytecode, &type_reason, &type_action, &type_cause,
                                &event_trap,    &event_frame, &event_osr};
    for (size_t i = 0; i < sizeof types / sizeof(struct jfr_type *); i++)
        journal_declare(types[i]);
    osr_count = written_osr_count = 0;
    if (vm_internals && !deoptimization_has_both_blobs() &&
        probe_jvmti(&jvmti, NULL, &(jvmtiEventCallbacks){.DynamicCodeGenerated = on_code}))
        probe_event(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, true);
}

static void start(JNIEnv *jni)
{
    if (!vm_internals || !jvmti) {
        probe_notice(probe_name, "not recorded without HotSpot's internals");
        return;
    }
    if (session.attached && !deoptimization_has_both_blobs())
        (*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
    pthread_mutex_lock(&lock);
    started = true;
    redirect_blobs();
    pthread_mutex_unlock(&lock);
    if (vm_flag_is_on("UseJVMCICompiler"))
        probe_notice(probe_name, "traps in code from a JVMCI compiler are not recorded");
}

static void tick(int64_t now)
{
    int64_t count = osr_count;
    if (count != written_osr_count)
        JOURNAL_RECORD(&event_osr, {.integer = now}, {.integer = count});
    written_osr_count = count;
}

static void stop(JNIEnv *jni)
{
    if (!jni || !jvmti)
        return;
    probe_event(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, false);
    pthread_mutex_lock(&lock);
    if (started)
        deoptimization_observe(NULL);
    started = false;
    pthread_mutex_unlock(&lock);
}

const struct probe deoptimizations_probe = {prepare, start, tick, stop};
