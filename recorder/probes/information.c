/* Records what ran where: the JVM, its main class, the system and the recording itself. Arguments,
 * properties, paths and the host's name may be secret, and are left out. */
#include "hotspot/vm.h"
#include "journal/clock.h"
#include "journal/journal.h"
#include "probes/jdk_fields.h"
#include "probes/probe.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { TEXT_BYTES = 512 };

static struct jfr_type event_jvm = {
    .name = "jdk.JVMInformation",
    .kind = JFR_EVENT,
    .label = "JVM Information",
    .description = "The JVM, and the program that it runs",
    CATEGORY("Java Virtual Machine"),
    JFR_FIELDS(FIELD_START_TIME, {"jvmName", &jfr_string, "JVM Name"},
               {"jvmVersion", &jfr_string, "JVM Version"},
               {"jvmArguments", &jfr_string, "JVM Command Line Arguments", "Withheld"},
               {"jvmFlags", &jfr_string, "JVM Settings File Arguments", "Withheld"},
               {"javaArguments", &jfr_string, "Java Application", "Only the main class or the jar"},
               {"jvmStartTime", &jfr_long, "JVM Start Time", .unit = JFR_TIMESTAMP_EPOCH_MS},
               {"pid", &jfr_long, "Process Identifier"}),
};

static struct jfr_type event_system = {
    .name = "jdk.OSInformation",
    .kind = JFR_EVENT,
    .label = "OS Information",
    .description = "The operating system",
    CATEGORY("Operating System"),
    JFR_FIELDS(FIELD_START_TIME, {"osVersion", &jfr_string, "OS Version"}),
};

static struct jfr_type event_processors = {
    .name = "jdk.CPUInformation",
    .kind = JFR_EVENT,
    .label = "CPU Information",
    .description = "The processors of which CPU Load gives shares",
    CATEGORY("Operating System", "Processor"),
    JFR_FIELDS(FIELD_START_TIME, {"cpu", &jfr_string, "Type"},
               {"description", &jfr_string, "Description", "Not available"},
               {"sockets", &jfr_int, "Sockets", "Not available"},
               {"cores", &jfr_int, "Cores", "Not available"},
               {"hwThreads", &jfr_int, "Hardware Threads", .is_unsigned = true}),
};

static struct jfr_type event_recording = {
    .name = "jdk.ActiveRecording",
    .kind = JFR_EVENT,
    .label = "Flight Recording",
    .description = "This recording",
    CATEGORY("Flight Recorder"),
    JFR_FIELDS(FIELD_START_TIME, {"id", &jfr_long, "Id"}, {"name", &jfr_string, "Name"},
               {"destination", &jfr_string, "Destination", "Withheld"},
               {"disk", &jfr_boolean, "To Disk"},
               {"maxAge", &jfr_long, "Max Age", .unit = JFR_TIMESPAN_MS},
               {"maxSize", &jfr_long, "Max Size", .unit = JFR_BYTES},
               {"recordingStart", &jfr_long, "Start Time", .unit = JFR_TIMESTAMP_EPOCH_MS},
               {"recordingDuration", &jfr_long, "Recording Duration", .unit = JFR_TIMESPAN_MS}),
};

/* Several of `jfr view`'s views fail unless every type that they name is declared. */
/* clang-format off */
#define NEVER_WRITTEN(type_name, type_label, ...)                                       \
    &(struct jfr_type){                                                                 \
        .name = (type_name), .kind = JFR_EVENT, .label = (type_label),                  \
        .description = "Not recorded; declared for jfr view", CATEGORY("Not Recorded"), \
        JFR_FIELDS(FIELD_START_TIME, __VA_ARGS__)}
#define FIELD_NAME {"name", &jfr_string, "Name"}
/* clang-format on */

static struct jfr_type *const never_written[] = {
    NEVER_WRITTEN("jdk.PhysicalMemory", "Physical Memory",
                  {"totalSize", &jfr_long, "Total Size", .unit = JFR_BYTES}),
    NEVER_WRITTEN("jdk.VirtualizationInformation", "Virtualization Information", FIELD_NAME),
    NEVER_WRITTEN("jdk.SafepointCleanup", "Safepoint Cleanup", FIELD_DURATION, FIELD_SAFEPOINT_ID),
    NEVER_WRITTEN("jdk.GCHeapSummary", "Heap Summary", FIELD_GC_ID, {"when", &jfr_string, "When"},
                  {"heapUsed", &jfr_long, "Heap Used", .unit = JFR_BYTES}),
    NEVER_WRITTEN("jdk.YoungGarbageCollection", "Young Garbage Collection", FIELD_GC_ID),
    NEVER_WRITTEN("jdk.OldGarbageCollection", "Old Garbage Collection", FIELD_GC_ID),
    NEVER_WRITTEN("jdk.GCPhasePauseLevel1", "GC Phase Pause Level 1", FIELD_DURATION, FIELD_NAME),
    NEVER_WRITTEN("jdk.GCPhasePauseLevel2", "GC Phase Pause Level 2", FIELD_DURATION, FIELD_NAME),
    NEVER_WRITTEN("jdk.GCPhasePauseLevel3", "GC Phase Pause Level 3", FIELD_DURATION, FIELD_NAME),
    NEVER_WRITTEN("jdk.GCPhasePauseLevel4", "GC Phase Pause Level 4", FIELD_DURATION, FIELD_NAME),
    NULL,
};

static void get_property(const char *name, char *text, size_t size)
{
    char *value;
    text[0] = 0;
    if ((*vm_jvmti)->GetSystemProperty(vm_jvmti, name, &value) == JVMTI_ERROR_NONE) {
        snprintf(text, size, "%s", value);
        (*vm_jvmti)->Deallocate(vm_jvmti, (unsigned char *)value);
    }
}

/* The launcher joins the main class or jar and the arguments with spaces. A jar's path may have
 * spaces too, but is also the class path. */
static const char *program_name(char *command, const char *class_path)
{
    size_t length = strlen(class_path);
    bool is_jar = length && strncmp(command, class_path, length) == 0 &&
                  (command[length] == ' ' || command[length] == 0) && access(class_path, F_OK) == 0;
    command[is_jar ? length : strcspn(command, " ")] = 0;
    const char *slash = strrchr(command, '/'); /* of a path, or after a module's name */
    return slash ? slash + 1 : command;
}

static void record_jvm(int64_t now)
{
    char name[TEXT_BYTES], build[TEXT_BYTES / 4], vendor[TEXT_BYTES / 4], version[2 * TEXT_BYTES];
    char command[PATH_MAX], class_path[PATH_MAX];
    get_property("java.vm.name", name, sizeof name);
    get_property("java.vm.version", build, sizeof build);
    get_property("java.vm.vendor", vendor, sizeof vendor);
    get_property("sun.java.command", command, sizeof command);
    get_property("java.class.path", class_path, sizeof class_path);
    /* JMC finds the release after "JRE (". JDK 8's JVM has the version 25.UPDATE. */
    const char *update = vm_version == 8 ? strchr(build, '.') : NULL;
    snprintf(version, sizeof version, "%s (%s) for JRE (%s%s), by %s", name, build,
             update ? "1.8.0_" : "", update ? update + 1 : build, vendor);
    JOURNAL_RECORD(&event_jvm, {.integer = now}, journal_text(name), journal_text(version),
                   journal_text(NULL), journal_text(NULL),
                   journal_text(program_name(command, class_path)),
                   {.integer = journal_origin_epoch_ns() / MILLISECOND_NS}, {.integer = getpid()});
}

static void record_system(int64_t now)
{
    struct utsname system;
    char version[TEXT_BYTES];
    uname(&system);
    snprintf(version, sizeof version, "%s %s %s", system.sysname, system.release, system.machine);
    JOURNAL_RECORD(&event_system, {.integer = now}, journal_text(version));
    JOURNAL_RECORD(&event_processors, {.integer = now}, journal_text(system.machine),
                   journal_text(NULL), {.integer = NOT_AVAILABLE}, {.integer = NOT_AVAILABLE},
                   {.integer = sysconf(_SC_NPROCESSORS_ONLN)});
}

static void prepare(void)
{
    journal_declare(&event_jvm);
    journal_declare(&event_system);
    journal_declare(&event_processors);
    journal_declare(&event_recording);
    for (struct jfr_type *const *type = never_written; *type; type++)
        journal_declare_unused(*type);

    int64_t now = journal_now(), forever = INT64_MAX, duration_ns = session.options.duration_ns;
    record_jvm(now);
    record_system(now);
    JOURNAL_RECORD(&event_recording, {.integer = now}, {.integer = 1}, journal_text("jfrtui"),
                   journal_text(NULL), {.integer = true}, {.integer = forever},
                   {.integer = session.options.max_bytes},
                   {.integer = (journal_origin_epoch_ns() + now) / MILLISECOND_NS},
                   {.integer = duration_ns ? duration_ns / MILLISECOND_NS : forever});
}

const struct probe information_probe = {.prepare = prepare};
