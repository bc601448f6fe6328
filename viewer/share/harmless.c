#include "share/harmless.h"

#include <fnmatch.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Patterns for fnmatch, where @(a|b) is a choice. */
static const struct {
    const char *type;
    const char *field;
    enum treatment treatment;
} fields[] = {
    {"java.lang.Class", "name", TREAT_CODE_NAME},
    {"jdk.types.@(Package|Module|OldObjectField)", "name", TREAT_CODE_NAME},
    {"jdk.types.@(Method|CalleeMethod)", "@(name|descriptor|type)", TREAT_CODE_NAME},
    {"datadog.Exception@(Count|Sample)", "type", TREAT_CODE_NAME},
    {"jdk.types.ClassLoader", "name", TREAT_LOADER_NAME},
    {"java.lang.Thread", "@(javaName|osName)", TREAT_CHOSEN_NAME},
    {"jdk.types.ThreadGroup", "name", TREAT_CHOSEN_NAME},

    {"jdk.types.Module", "version", TREAT_VERSION},
    {"jdk.JVMInformation", "@(jvmName|jvmVersion)", TREAT_VERSION},
    {"jdk.JVMInformation", "javaArguments", TREAT_MAIN_CLASS},
    {"jdk.OSInformation", "osVersion", TREAT_SYSTEM},

    {"jdk.Java@(Exception|Error)Throw", "message", TREAT_MESSAGE},

    {"jdk.types.StackFrame", "type", TREAT_KEEP},
    {"jdk.@(GCPhase*([A-Za-z0-9])|ZThreadPhase|SafepointCleanupTask)", "name", TREAT_KEEP},
    {"jdk.@(GCHeapMemoryPoolUsage|VirtualizationInformation)", "name", TREAT_KEEP},
    {"jdk.?(Unsigned)@(Boolean|Double|Int|Long|String)Flag?(Changed)", "name", TREAT_KEEP},
    {"jdk.@(Shutdown|DumpReason)", "reason", TREAT_KEEP},
    {"jdk.ContainerConfiguration", "containerType", TREAT_KEEP},
    {"jdk.Deserialization", "filterStatus", TREAT_KEEP},
    {"jdk.VirtualThreadPinned", "blockingOperation", TREAT_KEEP},
    {"jdk.TLSHandshake", "@(protocolVersion|cipherSuite)", TREAT_KEEP},
    {"jdk.CompilerInlining", "message", TREAT_SENTENCE},
    {"jdk.CompilationFailure", "failureMessage", TREAT_SENTENCE},

    {"jdk.ActiveSetting", "name", TREAT_SENTENCE},
    {"jdk.ActiveSetting", "value", TREAT_SETTING},

    {"jfrtui.Phase", "name", TREAT_SENTENCE},
    {"jfrtui.Notice", "text", TREAT_SENTENCE},
    {"jfrtui.@(Notice|Gap)", "probe", TREAT_KEEP},
    {"jfrtui.StackDepth", "state", TREAT_KEEP},
    {"jfrtui.FrameDeoptimization", "cause", TREAT_SENTENCE},
    {"jfrtui.SafepointStall", "operation", TREAT_KEEP},
};

/* The JVM's enumerations, in jdk.types. */
static const char *const enumerations[] = {
    "Bytecode",
    "CodeBlobType",
    "CompilerPhaseType",
    "CompilerType",
    "DeoptimizationAction",
    "DeoptimizationReason",
    "FlagValueOrigin",
    "FrameType",
    "G1HeapRegionType",
    "G1YCType",
    "GCCause",
    "GCName",
    "GCThresholdUpdater",
    "GCWhen",
    "InflateCause",
    "MetadataType",
    "MetaspaceObjectType",
    "NMTType",
    "NarrowOopMode",
    "OldObjectRootSystem",
    "OldObjectRootType",
    "ReferenceType",
    "ShenandoahHeapRegionState",
    "ThreadState",
    "VMOperationType",
    "VMThreadState",
    "ZPageTypeType",
    "ZStatisticsCounterType",
    "ZStatisticsSamplerType",
    NULL,
};

enum treatment harmless_field(const char *type_name, const char *field_name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (fnmatch(fields[i].field, field_name, FNM_EXTMATCH) == 0 &&
            fnmatch(fields[i].type, type_name, FNM_EXTMATCH) == 0)
            return fields[i].treatment;
    return TREAT_REPLACE;
}

enum treatment harmless_type(const char *type_name)
{
    static const char package[] = "jdk.types.";
    bool listed = g_str_has_prefix(type_name, package) &&
                  g_strv_contains(enumerations, type_name + strlen(package));
    return listed ? TREAT_KEEP : TREAT_REPLACE;
}
