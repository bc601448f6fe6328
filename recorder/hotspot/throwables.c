#include "hotspot/throwables.h"

#include "hotspot/elf/symbols.h"
#include "hotspot/thread.h"
#include "hotspot/vm.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const volatile uint32_t *overflow_count;
static volatile bool *dependencies_are_recorded;

static void *find_variable(const struct symbols *symbols, const char *name, size_t size)
{
    for (const Elf64_Sym *symbol = symbols->table; symbol < symbols->table + symbols->count;
         symbol++)
        if (symbol->st_size == size && ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
            symbol->st_name < symbols->string_bytes &&
            strcmp(symbols->strings + symbol->st_name, name) == 0)
            return (void *)(symbols->bias + symbol->st_value);
    return NULL;
}

void throwables_open(void)
{
    struct symbols symbols;
    libraries_refresh();
    const struct library *libjvm = library_at((uintptr_t)(*vm_jvmti)->GetPhase);
    if (overflow_count || !libjvm || !symbols_open(&symbols, libjvm))
        return;
    overflow_count =
        find_variable(&symbols, "_ZN10Exceptions22_stack_overflow_errorsE", sizeof(uint32_t));
    dependencies_are_recorded =
        find_variable(&symbols, "_ZN11JvmtiExport30_all_dependencies_are_recordedE", sizeof(bool));
    symbols_close(&symbols);
}

bool throwables_is_overflow(uintptr_t thread, const siginfo_t *info)
{
    /* Each method touches the stack some pages ahead, and only the guard pages fault. */
    return info->si_signo == SIGSEGV && vm_thread_state(thread) == THREAD_IN_JAVA &&
           vm_thread_stack_base(thread) - (uintptr_t)info->si_addr <= vm_thread_stack_bytes(thread);
}

uint32_t throwables_overflow_count(void)
{
    return overflow_count ? *overflow_count : 0;
}

typedef jstring command_runner(JNIEnv *jni, jobject unused, jstring command);

/* The JDK's own way to run what jcmd runs. The table that it calls through varies by version. */
static command_runner *find_command_runner(JNIEnv *jni)
{
    char *home, path[PATH_MAX];
    JavaVM *jvm;
    if ((*jni)->GetJavaVM(jni, &jvm) ||
        (*vm_jvmti)->GetSystemProperty(vm_jvmti, "java.home", &home))
        return NULL;
    snprintf(path, sizeof path, "%s/lib/libmanagement_ext.so", home);
    (*vm_jvmti)->Deallocate(vm_jvmti, (unsigned char *)home);

    void *library = dlopen(path, RTLD_LAZY);
    jint (*on_load)(JavaVM *, void *) = library ? dlsym(library, "JNI_OnLoad") : NULL;
    if (!on_load || on_load(jvm, NULL) < 0)
        return NULL;
    return dlsym(library,
                 "Java_com_sun_management_internal_DiagnosticCommandImpl_executeDiagnosticCommand");
}

static jstring run_command(JNIEnv *jni, command_runner *run, const char *text)
{
    jstring command = (*jni)->NewStringUTF(jni, text);
    jstring reply = command ? run(jni, NULL, command) : NULL;
    (*jni)->ExceptionClear(jni);
    return reply;
}

bool throwables_quiet_exhaustion(JNIEnv *jni)
{
    static bool quiet;
    if (quiet || vm_version < 11)
        return true;
    command_runner *run = find_command_runner(jni);
    jstring reply = run ? run_command(jni, run, "VM.log list") : NULL;
    const char *list = reply ? (*jni)->GetStringUTFChars(jni, reply, NULL) : NULL;
    if (!list)
        return false;

    /* Changing an output resets its decorators, so the present ones are given again. */
    char decorators[200], command[300];
    const char *line = strstr(list, "#0: stdout ");
    bool found = line && sscanf(line, "#0: stdout %*s %199s", decorators) == 1;
    (*jni)->ReleaseStringUTFChars(jni, reply, list);
    if (!found)
        return false;
    snprintf(command, sizeof command, "VM.log output=stdout what=jvmti=off decorators=%s",
             decorators);
    reply = run_command(jni, run, command);
    quiet = reply && (*jni)->GetStringLength(jni, reply) == 0;
    return quiet;
}

enum redefinition_cost throwables_redefinition_cost(void)
{
    if (!vm_internals)
        return vm_version >= 25 ? DISCARDS_DEPENDENTS : DISCARDS_ALL;
    if (vm_flag_is_on("AlwaysRecordEvolDependencies") ||
        (dependencies_are_recorded && *dependencies_are_recorded))
        return DISCARDS_DEPENDENTS;
    /* From JDK 13 on, HotSpot finds the affected code by the methods in its metadata, and no longer
     * by the dependencies whose absence makes it discard everything. */
    return dependencies_are_recorded && vm_version >= 17 ? DISCARDS_REFERRERS : DISCARDS_ALL;
}

void throwables_spare_code(bool spare)
{
    *dependencies_are_recorded = spare;
}
