#include "reader/legacy/names.h"

#include <glib.h>

struct renaming {
    const char *old, *current;
    const char *only_in; /* a type, for a field; or NULL */
};

static const struct renaming events[] = {
    {"java/error_throw", "jdk.JavaErrorThrow"},
    {"java/exception_throw", "jdk.JavaExceptionThrow"},
    {"java/file_read", "jdk.FileRead"},
    {"java/file_write", "jdk.FileWrite"},
    {"java/monitor_enter", "jdk.JavaMonitorEnter"},
    {"java/monitor_wait", "jdk.JavaMonitorWait"},
    {"java/object_alloc_in_new_TLAB", "jdk.ObjectAllocationInNewTLAB"},
    {"java/object_alloc_outside_TLAB", "jdk.ObjectAllocationOutsideTLAB"},
    {"java/old_object", "jdk.OldObjectSample"},
    {"java/socket_read", "jdk.SocketRead"},
    {"java/socket_write", "jdk.SocketWrite"},
    {"java/statistics/class_loading", "jdk.ClassLoadingStatistics"},
    {"java/statistics/thread_allocation", "jdk.ThreadAllocationStatistics"},
    {"java/statistics/threads", "jdk.JavaThreadStatistics"},
    {"java/statistics/throwables", "jdk.ExceptionStatistics"},
    {"java/thread_end", "jdk.ThreadEnd"},
    {"java/thread_park", "jdk.ThreadPark"},
    {"java/thread_sleep", "jdk.ThreadSleep"},
    {"java/thread_start", "jdk.ThreadStart"},
    {"java/x509_certificate", "jdk.X509Certificate"},
    {"os/information", "jdk.OSInformation"},
    {"os/initial_environment_variable", "jdk.InitialEnvironmentVariable"},
    {"os/memory/physical_memory", "jdk.PhysicalMemory"},
    {"os/processor/context_switch_rate", "jdk.ThreadContextSwitchRate"},
    {"os/processor/cpu_information", "jdk.CPUInformation"},
    {"os/processor/cpu_load", "jdk.CPULoad"},
    {"os/processor/cpu_tsc", "jdk.CPUTimeStampCounter"},
    {"os/system_process", "jdk.SystemProcess"},
    {"recordings/recording", "jdk.ActiveRecording"},
    {"recordings/recording_setting", "jdk.ActiveSetting"},
    {"vm/class/load", "jdk.ClassLoad"},
    {"vm/class/unload", "jdk.ClassUnload"},
    {"vm/code_cache/config", "jdk.CodeCacheConfiguration"},
    {"vm/code_cache/full", "jdk.CodeCacheFull"},
    {"vm/code_cache/stats", "jdk.CodeCacheStatistics"},
    {"vm/code_sweeper/config", "jdk.CodeSweeperConfiguration"},
    {"vm/code_sweeper/stats", "jdk.CodeSweeperStatistics"},
    {"vm/code_sweeper/sweep", "jdk.SweepCodeCache"},
    {"vm/compiler/compilation", "jdk.Compilation"},
    {"vm/compiler/config", "jdk.CompilerConfiguration"},
    {"vm/compiler/failure", "jdk.CompilationFailure"},
    {"vm/compiler/phase", "jdk.CompilerPhase"},
    {"vm/compiler/stats", "jdk.CompilerStatistics"},
    {"vm/flag/boolean", "jdk.BooleanFlag"},
    {"vm/flag/boolean_changed", "jdk.BooleanFlagChanged"},
    {"vm/flag/double", "jdk.DoubleFlag"},
    {"vm/flag/double_changed", "jdk.DoubleFlagChanged"},
    {"vm/flag/int", "jdk.IntFlag"},
    {"vm/flag/int_changed", "jdk.IntFlagChanged"},
    {"vm/flag/long", "jdk.LongFlag"},
    {"vm/flag/long_changed", "jdk.LongFlagChanged"},
    {"vm/flag/string", "jdk.StringFlag"},
    {"vm/flag/string_changed", "jdk.StringFlagChanged"},
    {"vm/flag/uint", "jdk.UnsignedIntFlag"},
    {"vm/flag/uint_changed", "jdk.UnsignedIntFlagChanged"},
    {"vm/flag/ulong", "jdk.UnsignedLongFlag"},
    {"vm/flag/ulong_changed", "jdk.UnsignedLongFlagChanged"},
    {"vm/gc/collector/g1_garbage_collection", "jdk.G1GarbageCollection"},
    {"vm/gc/collector/garbage_collection", "jdk.GarbageCollection"},
    {"vm/gc/collector/old_garbage_collection", "jdk.OldGarbageCollection"},
    {"vm/gc/collector/parold_garbage_collection", "jdk.ParallelOldGarbageCollection"},
    {"vm/gc/collector/young_garbage_collection", "jdk.YoungGarbageCollection"},
    {"vm/gc/configuration/gc", "jdk.GCConfiguration"},
    {"vm/gc/configuration/heap", "jdk.GCHeapConfiguration"},
    {"vm/gc/configuration/survivor", "jdk.GCSurvivorConfiguration"},
    {"vm/gc/configuration/tlab", "jdk.GCTLABConfiguration"},
    {"vm/gc/configuration/young_generation", "jdk.YoungGenerationConfiguration"},
    {"vm/gc/detailed/allocation_requiring_gc", "jdk.AllocationRequiringGC"},
    {"vm/gc/detailed/concurrent_mode_failure", "jdk.ConcurrentModeFailure"},
    {"vm/gc/detailed/evacuation_failed", "jdk.EvacuationFailed"},
    {"vm/gc/detailed/evacuation_info", "jdk.EvacuationInformation"},
    {"vm/gc/detailed/object_count", "jdk.ObjectCount"},
    {"vm/gc/detailed/object_count_after_gc", "jdk.ObjectCountAfterGC"},
    {"vm/gc/detailed/promotion_failed", "jdk.PromotionFailed"},
    {"vm/gc/heap/metaspace_summary", "jdk.MetaspaceSummary"},
    {"vm/gc/heap/ps_summary", "jdk.PSHeapSummary"},
    {"vm/gc/heap/summary", "jdk.GCHeapSummary"},
    {"vm/gc/metaspace/allocation_failure", "jdk.MetaspaceAllocationFailure"},
    {"vm/gc/metaspace/chunk_free_list_summary", "jdk.MetaspaceChunkFreeListSummary"},
    {"vm/gc/metaspace/gc_threshold", "jdk.MetaspaceGCThreshold"},
    {"vm/gc/metaspace/out_of_memory", "jdk.MetaspaceOOM"},
    {"vm/gc/phases/pause", "jdk.GCPhasePause"},
    {"vm/gc/phases/pause_level_1", "jdk.GCPhasePauseLevel1"},
    {"vm/gc/phases/pause_level_2", "jdk.GCPhasePauseLevel2"},
    {"vm/gc/phases/pause_level_3", "jdk.GCPhasePauseLevel3"},
    {"vm/gc/reference/statistics", "jdk.GCReferenceStatistics"},
    {"vm/info", "jdk.JVMInformation"},
    {"vm/initial_system_property", "jdk.InitialSystemProperty"},
    {"vm/prof/execution_sample", "jdk.ExecutionSample"},
    {"vm/runtime/execute_vm_operation", "jdk.ExecuteVMOperation"},
    {"vm/runtime/shutdown", "jdk.Shutdown"},
    {"vm/runtime/thread_dump", "jdk.ThreadDump"},
    {0},
};

static const struct renaming pools[] = {
    {"Class", "java.lang.Class"},
    {"NARROW_OOP_MODE", "jdk.types.NarrowOopMode"},
    {"UTFConstant", "jdk.types.Symbol"},
    {0},
};

static const struct renaming fields[] = {
    {"allocRegionsUsedAfter", "allocationRegionsUsedAfter"},
    {"allocRegionsUsedBefore", "allocationRegionsUsedBefore"},
    {"class", "type", "jdk.types.Method"},
    {"class", "objectClass"},
    {"compileID", "compileId"},
    {"desc", "description", "jdk.types.FrameType"},
    {"duration", "recordingDuration", "jdk.ActiveRecording"},
    {"failure", "failureMessage", "jdk.CompilationFailure"},
    {"javalangthread", "thread"},
    {"klass", "parkedClass", "jdk.ThreadPark"},
    {"klass", "monitorClass"},
    {"new_value", "newValue"},
    {"old_value", "oldValue"},
    {"signature", "descriptor", "jdk.types.Method"},
    {"startTime", "recordingStart", "jdk.ActiveRecording"},
    {"sweepIndex", "sweepId"},
    {"utf8", "string", "jdk.types.Symbol"},
    {0},
};

static const char *find(const struct renaming *rows, const char *old, const char *type)
{
    for (; rows->old; rows++)
        if (g_str_equal(rows->old, old) && (!rows->only_in || g_strcmp0(rows->only_in, type) == 0))
            return rows->current;
    return NULL;
}

const char *current_event_name(const char *path)
{
    return find(events, path, NULL);
}

const char *current_pool_name(const char *name)
{
    return find(pools, name, NULL);
}

const char *current_field_name(const char *type, const char *name)
{
    return find(fields, name, type);
}
