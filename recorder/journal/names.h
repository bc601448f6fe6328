/* Gives keys to classes and methods. Safe in signal handlers, except for the JVMTI routes. */
#ifndef JOURNAL_NAMES_H
#define JOURNAL_NAMES_H

#include "hotspot/metadata.h"
#include "journal/journal.h"

#include <jvmti.h>

uint64_t names_class(struct lane *lane, const struct class_names *names);
uint64_t names_method(struct lane *lane, const struct method_names *names);

/* For a key that journal_defer gave. */
void names_define_method(struct lane *lane, uint64_t key, const struct method_names *names);

/* Whether it is one of the agent's own classes. */
static inline bool names_is_injected(const struct class_names *names)
{
    return symbol_starts_with(names->name, "java/lang/Jfrtui");
}

/* From HotSpot's Klass* and Method*, which the caller keeps alive. */
uint64_t names_vm_class(struct lane *lane, uintptr_t klass);
uint64_t names_vm_method(struct lane *lane, uintptr_t method);

/* Through plain JVMTI, on any JVM. */
uint64_t names_jvmti_method(struct lane *lane, JNIEnv *jni, jmethodID method);

/* By `klass` unless that is 0, and else by `type`. 0 if it is NULL too. */
uint64_t names_any_class(struct lane *lane, uintptr_t klass, jclass type);

/* Lend JVMTI's names of a class or a method, until they are released. */
bool names_jvmti_borrow_class(jclass klass, struct class_names *names);
void names_jvmti_release_class(const struct class_names *names);
bool names_jvmti_borrow(JNIEnv *jni, jmethodID method, struct method_names *names);
void names_jvmti_release(const struct method_names *names);

/* A bytecode index as the class file had it, before depth=exact edited the method. */
int names_vm_original_bci(uintptr_t method, int bci);
int names_jvmti_original_bci(JNIEnv *jni, const jvmtiFrameInfo *frame);

/* The source line of a JVMTI location, or -1. */
int names_jvmti_line(jmethodID method, jlocation location);

/* Turns the JVM's modified UTF-8 into UTF-8, in place. Returns the new length. */
size_t names_to_utf8(char *text, size_t length);

#endif
