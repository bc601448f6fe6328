/* HotSpot's generated code: the interpreter, stubs and compiled methods. Safe in signal handlers.
 * A blob stays alive while a frame of it is on the stack; read any other under fault_guard. */
#ifndef HOTSPOT_CODE_H
#define HOTSPOT_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum blob_kind { BLOB_STUB, BLOB_JAVA, BLOB_NATIVE_WRAPPER };

struct blob {
    uintptr_t address; /* of the CodeBlob */
    const char *name;
    enum blob_kind kind;
    uintptr_t code_begin;
    uintptr_t frame_complete; /* the first instruction after the prologue; 0 if it is not known */
    size_t frame_bytes;       /* with the return address; 0 if it has no fixed frame */

    /* Not for stubs: */
    uintptr_t method;
    uintptr_t verified_entry;
    uintptr_t stubs_begin; /* where the method's own instructions end */
    uintptr_t code_end;
    int compile_id;
    int level;
};

/* One method active at a pc. */
struct scope {
    uintptr_t method;
    int bci;
    int caller; /* for code_scope; 0 in the outermost */
};

extern struct code_ranges {
    uintptr_t interpreter_begin, interpreter_bytes;
    uintptr_t call_stub_return; /* where Java code returns to the JVM or to JNI */
} code_ranges;

bool code_open(void);

static inline bool code_is_interpreter(uintptr_t pc)
{
    return pc - code_ranges.interpreter_begin < code_ranges.interpreter_bytes;
}

/* Whether `pc` lies in the code cache at all. */
bool code_contains(uintptr_t pc);

bool code_find(uintptr_t pc, struct blob *blob);

/* Whether the compiled method that `code_find` gave earlier is still at that address. */
bool code_is_current(uintptr_t blob_address, int compile_id);
void code_prefetch(uintptr_t blob_address); /* what that reads; any address will do */

/* The innermost scope at exactly `pc` in a BLOB_JAVA, for code_scope, or 0. */
int code_scope_at(const struct blob *blob, uintptr_t pc);

/* The same for the nearest described instruction at or after `pc`. */
int code_scope_near(const struct blob *blob, uintptr_t pc);

struct scope code_scope(const struct blob *blob, int scope);

/* The Method*, Klass* and other metadata that a BLOB_JAVA refers to. */
const uintptr_t *code_metadata(const struct blob *blob, size_t *count);

/* Where the frame of a Panama upcall keeps the anchor of the Java frames beneath it, or 0. */
uintptr_t code_upcall_anchor(const struct blob *blob, uintptr_t sp);

/* A deoptimized frame returns to a handler. This gives the pc that it had, or else `pc`. */
uintptr_t code_original_pc(const struct blob *blob, uintptr_t pc, uintptr_t sp);

/* The one stub that the JVM's C++ often calls. It has no frame. */
bool code_is_cache_flush(uintptr_t pc);

#endif
