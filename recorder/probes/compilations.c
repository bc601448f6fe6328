/* Records each compilation, with its duration and outcome. */
#include "probes/compilations.h"

#include "hotspot/compiler.h"
#include "hotspot/vm.h"
#include "journal/jvm_threads.h"
#include "journal/names.h"
#include "probes/jdk_fields.h"
#include "probes/probe.h"

#include <stdatomic.h>

struct jfr_type type_compiler = ENUMERATION("jdk.types.CompilerType", "compiler", "Compiler");

static struct jfr_type event_compilation = {
    .name = "jdk.Compilation",
    .kind = JFR_EVENT,
    .label = "Compilation",
    .description = "A method was compiled to machine code, or the attempt failed",
    CATEGORY("Java Virtual Machine", "Compiler"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_DURATION, FIELD_EVENT_THREAD, FIELD_COMPILE_ID,
               FIELD_POOLED("compiler", type_compiler, "Compiler"),
               FIELD_POOLED("method", type_method, "Method"),
               {"compileLevel", &jfr_short, "Compilation Level", .is_unsigned = true},
               {"succeded", &jfr_boolean, "Succeeded"}, /* the JDK's spelling */
               {"isOsr", &jfr_boolean, "On Stack Replacement"},
               {"codeSize", &jfr_long, "Compiled Code Size", "0 if no code was kept", JFR_BYTES}),
};

static optimized_code_observer *_Atomic observer;

/* Code with a lower id was thrown away by us. Ids grow, so the first code made later sets it. */
static atomic_int discarded_below;
static atomic_bool discarding;

void compilations_observe(optimized_code_observer *new_observer)
{
    observer = new_observer;
}

void compilations_discard(bool finished)
{
    discarding = !finished;
    if (!finished)
        discarded_below = INT_MAX;
}

bool compilations_was_discarded(int compile_id)
{
    return compile_id < discarded_below;
}

static void on_compiled(const struct compilation *seen)
{
    if (seen->succeeded && !discarding && seen->id < discarded_below)
        discarded_below = seen->id;

    struct lane *lane = journal_enter();
    if (!lane)
        return;
    JOURNAL_WRITE(lane, &event_compilation, {.integer = journal_now() - seen->duration_ns},
                  {.integer = seen->duration_ns}, {.key = jvm_thread_key(lane)},
                  {.integer = seen->id},
                  {.key = journal_name(lane, &type_compiler, compiler_name(seen->level))},
                  {.key = names_vm_method(lane, seen->method)}, {.integer = seen->level},
                  {.integer = seen->succeeded}, {.integer = seen->is_osr},
                  {.integer = (int64_t)seen->code_bytes});
    journal_leave(lane);

    optimized_code_observer *observe = observer;
    if (observe && seen->level == COMPILER_TOP_LEVEL && seen->metadata)
        observe(seen->metadata, seen->metadata_count);
}

static void prepare(void)
{
    journal_declare(&type_compiler);
    journal_declare(&event_compilation);
    discarded_below = 0;
}

static void start(JNIEnv *jni)
{
    if (!vm_internals)
        probe_notice("start-up", "compilations are not recorded without HotSpot's internals");
    else if (!compiler_observe(on_compiled))
        probe_warn("start-up", "compilations are not recorded: the JVM's code could not be hooked");
}

static void stop(JNIEnv *jni)
{
    if (jni && vm_internals)
        compiler_observe(NULL);
}

const struct probe compilations_probe = {.prepare = prepare, .start = start, .stop = stop};
