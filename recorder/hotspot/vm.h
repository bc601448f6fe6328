/* The JVM that we are in: its version, and HotSpot's tables that describe its own structures. */
#ifndef HOTSPOT_VM_H
#define HOTSPOT_VM_H

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>

#define VM_AT(type, address) (*(type *)(address))
enum { VM_ABSENT = -1 };

extern int vm_version;     /* 8, 11, 17 ... */
extern jvmtiEnv *vm_jvmti; /* for queries; it has no events */
extern void *vm_library;   /* dlopen's handle of libjvm; NULL unless it is HotSpot */

/* This is a HotSpot that we know, on a processor that we know, and it passed the self-check. Until
 * the JVM is up it says only that the first two hold. When it is false, nothing else under
 * hotspot/ may be used. */
extern bool vm_internals;

/* Sets `vm_jvmti`. A JVM gives none between loading its agents and being wholly up. */
bool vm_connect(JavaVM *jvm);

/* Sets the rest, also before the JVM is up. Returns why internals cannot be used, or NULL. */
const char *vm_open(JavaVM *jvm, bool wants_internals);

/* Gives `vm_jvmti` its capabilities once the JVM is up. JDK 8 turns class data sharing off for an
 * agent that has taken any before. */
void vm_start(void);

/* These look names up, so call them once and keep the result. */

/* An instance field's offset, a static field's address, or VM_ABSENT. `type_names` lists the
 * classes that it has lived in, between spaces. */
intptr_t vm_field(const char *type_names, const char *name);

struct vm_wanted {
    intptr_t *result;
    const char *types, *name;
    bool optional;
};

/* vm_field for each row, up to an empty one. False if one that is not optional is absent. */
bool vm_fields(const struct vm_wanted *wanted);

intptr_t vm_type_size(const char *type);
int64_t vm_constant(const char *name); /* or VM_ABSENT */

/* What follows `prefix` in the name of the first integer constant with this value, or NULL. */
const char *vm_constant_name(const char *prefix, int value);

/* The address of a -XX flag's value, or NULL. */
void *vm_flag(const char *name);
bool vm_flag_is_on(const char *name);
bool vm_flag_is_default(const char *name);

/* The value of a jstat counter such as "sun.rt.safepoints", or NULL, as under -XX:-UsePerfData. */
volatile void *vm_counter(const char *name);

#endif
