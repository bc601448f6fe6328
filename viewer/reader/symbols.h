/* Stacks, frames, methods, classes, threads and words, interned across the chunks of a recording
 * when first asked for. Equal things get equal ids, dense from 1; 0 is null or unknown. Ids depend
 * on the order in which workers meet things, so never sort by them.
 *
 * Names are valid UTF-8 without NUL, never NULL, and live as long as the recording. They may hold
 * control characters: see safe_text.h. */
#ifndef READER_SYMBOLS_H
#define READER_SYMBOLS_H

#include "reader/value.h"

struct java_class {
    const char
        *name; /* java.util.Map$Entry; an array is as the JVM names it: [Ljava.lang.Object; */
};

struct method {
    uint32_t class_id;
    const char *class_name;
    const char *name;
    const char *descriptor;
    int32_t modifiers;
    bool hidden;
};

struct frame {
    uint32_t method_id;
    int32_t line; /* 0 or less if unknown */
    int32_t bci;
    const char *kind; /* "Interpreted", "JIT compiled", "Inlined", "Native", "C++", ...; or "" */
};

struct stack {
    const uint32_t *frame_ids; /* innermost first */
    uint32_t frame_count;
    bool truncated;
};

struct thread {
    const char *name; /* the Java name, or else the system's */
    int64_t java_id;
    int64_t os_id;
    bool is_virtual;
};

/* The event's own stack and thread (type->stack and type->thread). */
uint32_t event_stack(const struct event *event);
uint32_t event_thread(const struct event *event);

/* The id of a field that holds a stack, method, class or thread; field->type->shape says which. */
uint32_t event_symbol(const struct event *event, const struct field *field);
uint32_t value_symbol(const struct value *value);

/* The id of a field's text. For enumerations and names (a state, a reason, a phase), not for
 * messages: words are never freed. */
uint32_t event_word(const struct event *event, const struct field *field);

/* These take no lock. Id 0 gives a thing with empty names or no frames. */
const struct stack *recording_stack(const struct recording *recording, uint32_t id);
const struct frame *recording_frame(const struct recording *recording, uint32_t id);
const struct method *recording_method(const struct recording *recording, uint32_t id);
const struct java_class *recording_class(const struct recording *recording, uint32_t id);
const struct thread *recording_thread(const struct recording *recording, uint32_t id);
const char *recording_word(const struct recording *recording, uint32_t id);

#endif
