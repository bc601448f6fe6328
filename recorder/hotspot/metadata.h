/* Reads HotSpot's Klass and Method. The pointers must be kept alive, as a frame on the stack does,
 * or be read under fault_guard. Safe in signal handlers. */
#ifndef HOTSPOT_METADATA_H
#define HOTSPOT_METADATA_H

#include "hotspot/epoch.h"

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Modified UTF-8, not terminated, and borrowed. */
struct symbol {
    const char *text;
    size_t length;
};

/* A flag of every class file, which would read as the modifier "synchronized". */
enum { CLASS_ACC_SUPER = 0x20 };

struct class_names {
    struct symbol name; /* as in java/lang/String */
    int modifiers;
};

struct method_names {
    struct class_names holder;
    struct symbol name, descriptor;
    int modifiers;
};

bool symbol_equals(struct symbol symbol, const char *text);
bool symbol_starts_with(struct symbol symbol, const char *prefix);

bool metadata_open(JNIEnv *jni);
struct class_names metadata_class_names(uintptr_t klass);
struct method_names metadata_method_names(uintptr_t method);
uintptr_t metadata_holder(uintptr_t method);

/* The class's ClassLoaderData*: one for each loader, and one for each hidden class. */
uintptr_t metadata_loader_data(uintptr_t klass);

/* The method's bytecodes, some of which the interpreter has rewritten to its own. */
const uint8_t *metadata_bytecodes(uintptr_t method, size_t *count);

/* The source line of a bytecode index, or -1. */
int metadata_line(uintptr_t method, int bci);

/* Reads a number in HotSpot's UNSIGNED5 form, which line tables and scopes use. */
uint32_t metadata_read_packed(const uint8_t **cursor);

/* The Klass* of a java.lang.Class, and the Method* of a jmethodID. Not for signal handlers. */
uintptr_t metadata_klass_of(JNIEnv *jni, jclass klass);
uintptr_t metadata_method_of(jmethodID method);

/* Where a java.lang.Class object keeps its Klass*, in bytes. */
int metadata_klass_offset(void);

/* Offsets and sizes, for a debugger that has to do the reading itself. */
struct metadata_layout {
    intptr_t const_method, method_flags, pool, const_flags, code_size, name_index, signature_index;
    intptr_t holder, class_name, class_flags, symbol_length, symbol_body, klass_offset;
    intptr_t class_loader_data, const_method_bytes, pool_bytes;
};
const struct metadata_layout *metadata_layout(void);

#endif
