/* gdb=on: describes generated code to gdb as the JVM makes and frees it. Records nothing. */
#include "hotspot/fault.h"
#include "hotspot/frame_rules.h"
#include "hotspot/gdb/registry.h"
#include "hotspot/metadata.h"
#include "hotspot/vm.h"
#include "probes/probe.h"

#include <stdlib.h>
#include <string.h>

static jvmtiEnv *jvmti;
static bool running;

struct code {
    uintptr_t begin, end;
    jmethodID method;
    const char *stub_name;
    struct emitter description;
    size_t name_bytes;
};

static void write_method_name(struct emitter *out, uintptr_t method)
{
    struct method_names names = metadata_method_names(method);
    for (size_t i = 0; i < names.holder.name.length; i++)
        EMIT(out, names.holder.name.text[i] == '/' ? '.' : names.holder.name.text[i]);
    EMIT(out, '.');
    emit(out, names.name.text, names.name.length);
    emit_text(out, "");
}

/* The JVM reports the buffers that hold many stubs as well as each of those. */
static bool is_buffer_of_stubs(const struct code *code)
{
    static const char *const prefixes[] = {"StubRoutines", "vtable chunks",
                                           "MethodHandles adapters"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(code->stub_name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static void describe(void *argument)
{
    struct code *code = argument;
    struct blob blob;
    if (!code_find(code->begin, &blob) || (blob.kind == BLOB_STUB) != !code->method)
        return;
    if (code->method) {
        write_method_name(&code->description, blob.method);
        /* The event leaves out the method's stubs, to one of which a deoptimized frame returns. */
        code->end = blob.code_end;
    } else if (!is_buffer_of_stubs(code)) {
        emit_text(&code->description, code->stub_name);
    }
    code->name_bytes = code->description.size;
    frame_rules_for(&code->description, &blob, code->begin, code->end);
}

static void add(struct code code)
{
    /* A compiler's scratch buffer is reported too, and may be freed meanwhile. */
    bool described = code.begin < code.end && fault_guard(describe, &code) && code.name_bytes &&
                     !code.description.failed;
    size_t bytes = code.description.size;
    struct routine *routine = described ? malloc(sizeof *routine + bytes) : NULL;
    if (routine) {
        *routine =
            (struct routine){NULL, code.begin, code.end, code.method, code.name_bytes, bytes};
        memcpy(routine->description, code.description.bytes, bytes);
        gdb_registry_add(routine);
    }
    free(code.description.bytes);
}

static void JNICALL on_method_load(jvmtiEnv *env, jmethodID method, jint size, const void *code,
                                   jint map_length, const jvmtiAddrLocationMap *map,
                                   const void *compile_info)
{
    add((struct code){(uintptr_t)code, (uintptr_t)code + size, .method = method});
}

static void JNICALL on_method_unload(jvmtiEnv *env, jmethodID method, const void *code)
{
    gdb_registry_remove((uintptr_t)code, method);
}

static void JNICALL on_stub(jvmtiEnv *env, const char *name, const void *code, jint size)
{
    add((struct code){(uintptr_t)code, (uintptr_t)code + size, .stub_name = name});
}

static bool switch_events(bool on)
{
    return probe_event(jvmti, JVMTI_EVENT_COMPILED_METHOD_UNLOAD, on) &&
           probe_event(jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD, on) &&
           probe_event(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, on);
}

static void start(JNIEnv *jni)
{
    static const jvmtiCapabilities capabilities = {.can_generate_compiled_method_load_events = 1};
    static const jvmtiEventCallbacks callbacks = {.CompiledMethodLoad = on_method_load,
                                                  .CompiledMethodUnload = on_method_unload,
                                                  .DynamicCodeGenerated = on_stub};
    if (!session.options.gdb)
        return;
    gdb_registry_open();
    running = vm_internals && probe_jvmti(&jvmti, &capabilities, &callbacks) && switch_events(true);
    if (!running) {
        probe_warn("gdb", "generated code cannot be described to gdb on this JVM");
        return;
    }
    (*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
    (*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD);
    gdb_registry_flush();
}

static void tick(int64_t now)
{
    if (running)
        gdb_registry_flush();
}

static void stop(JNIEnv *jni)
{
    /* A JVM can hang or crash on its way out, so the descriptions then stay. */
    if (!running || !jni)
        return;
    running = false;
    switch_events(false);
    gdb_registry_close();
}

const struct probe gdb_probe = {.start = start, .tick = tick, .stop = stop};
