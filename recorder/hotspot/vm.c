#include "hotspot/vm.h"

#include "hotspot/processor.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_VERSION = 8, NEWEST_VERSION = 25 };

int vm_version;
jvmtiEnv *vm_jvmti;
void *vm_library;
bool vm_internals;

/* One of the arrays of vmStructs.cpp. Each ends with a row whose name is NULL. */
struct table {
    uintptr_t rows, stride, name, value;
};

static struct table fields, types, ints, longs;
static uintptr_t field_type_name, field_is_static, field_address;

static uintptr_t exported(const char *table, const char *suffix)
{
    char name[64];
    snprintf(name, sizeof name, "gHotSpotVM%s%s", table, suffix);
    const uintptr_t *value = dlsym(vm_library, name);
    return value ? *value : 0;
}

static bool open_table(struct table *table, const char *which, const char *name, const char *value)
{
    *table = (struct table){exported(which, "s"), exported(which, "EntryArrayStride"),
                            exported(which, name), exported(which, value)};
    return table->rows && table->stride;
}

static const char *name_of(const struct table *table, uintptr_t row)
{
    return VM_AT(const char *, row + table->name);
}

/* The first row from `row` on that has this name, or 0. */
static uintptr_t find_row(const struct table *table, uintptr_t row, const char *name)
{
    for (; row && name_of(table, row); row += table->stride)
        if (strcmp(name_of(table, row), name) == 0)
            return row;
    return 0;
}

static bool lists(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

intptr_t vm_field(const char *type_names, const char *name)
{
    for (uintptr_t row = fields.rows; (row = find_row(&fields, row, name)); row += fields.stride)
        if (lists(type_names, VM_AT(const char *, row + field_type_name)))
            return VM_AT(intptr_t,
                         row + (VM_AT(int, row + field_is_static) ? field_address : fields.value));
    return VM_ABSENT;
}

bool vm_fields(const struct vm_wanted *wanted)
{
    bool complete = true;
    for (; wanted->result; wanted++) {
        *wanted->result = vm_field(wanted->types, wanted->name);
        complete &= wanted->optional || *wanted->result != VM_ABSENT;
    }
    return complete;
}

intptr_t vm_type_size(const char *type)
{
    uintptr_t row = find_row(&types, types.rows, type);
    return row ? VM_AT(intptr_t, row + types.value) : VM_ABSENT;
}

int64_t vm_constant(const char *name)
{
    uintptr_t row = find_row(&ints, ints.rows, name);
    if (row)
        return VM_AT(int32_t, row + ints.value);
    row = find_row(&longs, longs.rows, name);
    return row ? VM_AT(int64_t, row + longs.value) : VM_ABSENT;
}

const char *vm_constant_name(const char *prefix, int value)
{
    size_t length = strlen(prefix);
    for (uintptr_t row = ints.rows; row && name_of(&ints, row); row += ints.stride)
        if (VM_AT(int32_t, row + ints.value) == value &&
            strncmp(name_of(&ints, row), prefix, length) == 0)
            return name_of(&ints, row) + length;
    return NULL;
}

static struct table flags;
static intptr_t flag_origin;

static void open_flags(void)
{
    const char *type = vm_type_size("JVMFlag") == VM_ABSENT ? "Flag" : "JVMFlag";
    intptr_t first = vm_field(type, "flags");
    if (first == VM_ABSENT)
        return;
    flags = (struct table){VM_AT(uintptr_t, first), vm_type_size(type), vm_field(type, "_name"),
                           vm_field(type, "_addr")};
    flag_origin = vm_field(type, "_flags");
}

void *vm_flag(const char *name)
{
    uintptr_t row = find_row(&flags, flags.rows, name);
    return row ? VM_AT(void *, row + flags.value) : NULL;
}

bool vm_flag_is_on(const char *name)
{
    const bool *value = vm_flag(name);
    return value && *value;
}

bool vm_flag_is_default(const char *name)
{
    enum { ORIGIN_MASK = 15 };
    uintptr_t row = find_row(&flags, flags.rows, name);
    return row && (VM_AT(int, row + flag_origin) & ORIGIN_MASK) == 0;
}

volatile void *vm_counter(const char *name)
{
    /* The layout of the hsperfdata file, which jstat reads from every JDK. */
    enum { FIRST_ENTRY = 24, ENTRY_COUNT = 28, ENTRY_BYTES = 0, ENTRY_NAME = 4, ENTRY_VALUE = 16 };
    intptr_t field = vm_field("PerfMemory", "_prologue");
    uintptr_t prologue = field == VM_ABSENT ? 0 : VM_AT(uintptr_t, field);
    if (!prologue)
        return NULL;
    uintptr_t entry = prologue + VM_AT(int, prologue + FIRST_ENTRY);
    for (int left = VM_AT(int, prologue + ENTRY_COUNT); left > 0; left--) {
        if (strcmp((const char *)entry + VM_AT(int, entry + ENTRY_NAME), name) == 0)
            return (char *)entry + VM_AT(int, entry + ENTRY_VALUE);
        entry += VM_AT(int, entry + ENTRY_BYTES);
    }
    return NULL;
}

static int read_version(void)
{
    char *text;
    if ((*vm_jvmti)->GetSystemProperty(vm_jvmti, "java.vm.specification.version", &text))
        return 0;
    int version = (int)strtol(text + (strncmp(text, "1.", 2) == 0 ? 2 : 0), NULL, 10);
    (*vm_jvmti)->Deallocate(vm_jvmti, (unsigned char *)text);
    return version;
}

static bool open_tables(JavaVM *jvm)
{
    Dl_info library;
    if (!dladdr((void *)(*jvm)->GetEnv, &library) ||
        !(vm_library = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD)))
        return false;
    field_type_name = exported("Struct", "EntryTypeNameOffset");
    field_is_static = exported("Struct", "EntryIsStaticOffset");
    field_address = exported("Struct", "EntryAddressOffset");
    if (!open_table(&fields, "Struct", "EntryFieldNameOffset", "EntryOffsetOffset") ||
        !open_table(&types, "Type", "EntryTypeNameOffset", "EntrySizeOffset") ||
        !open_table(&ints, "IntConstant", "EntryNameOffset", "EntryValueOffset") ||
        !open_table(&longs, "LongConstant", "EntryNameOffset", "EntryValueOffset"))
        return false;
    open_flags();
    return true;
}

void vm_start(void)
{
    jvmtiCapabilities wanted = {.can_get_line_numbers = 1, .can_get_thread_cpu_time = 1};
    (*vm_jvmti)->AddCapabilities(vm_jvmti, &wanted);
}

bool vm_connect(JavaVM *jvm)
{
    return vm_jvmti || (*jvm)->GetEnv(jvm, (void **)&vm_jvmti, JVMTI_VERSION_1_2) == JNI_OK;
}

const char *vm_open(JavaVM *jvm, bool wants_internals)
{
    vm_internals = false;
    vm_version = read_version();

    if (!open_tables(jvm)) {
        vm_library = NULL;
        return "this JVM is not HotSpot";
    }
    if (!wants_internals)
        return "internals=off";
    if (!processor_is_known)
        return "this processor is not x86-64";
    if (vm_version < OLDEST_VERSION || vm_version > NEWEST_VERSION)
        return "this JDK is newer than those known";
    /* It reports a changed SIGSEGV handler on standard output, and aborts at a made-up field id. */
    if (vm_flag_is_on("CheckJNICalls"))
        return "-Xcheck:jni is on";
    vm_internals = true;
    return NULL;
}
