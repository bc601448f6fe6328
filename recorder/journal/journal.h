/* Where probes put events. Nothing here waits, allocates from the heap or does I/O, and unless it
 * says otherwise it is safe in a signal handler. One thread of the journal's own writes the file.
 *
 *     struct lane *lane = journal_enter();
 *     if (lane) {
 *         JOURNAL_WRITE(lane, &type, {.integer = journal_now()}, {.key = journal_name(lane, ...)});
 *         journal_leave(lane);
 *     }
 */
#ifndef JOURNAL_JOURNAL_H
#define JOURNAL_JOURNAL_H

#include <jfr/encode.h>

/* A buffer and scratch memory, lent to one thread from enter to leave. */
struct lane;

/* The recording's clock: nanoseconds since the process started. */
int64_t journal_now(void);

/* When the process started, in nanoseconds since 1970. */
int64_t journal_origin_epoch_ns(void);

/* Makes an event type or a pool's type known, and gives it its id. Must precede its first use in
 * each recording. An event type is recorded as enabled. Not for signal handlers. */
void journal_declare(struct jfr_type *type);

/* For an event type that is never written, but whose absence would fail a tool. */
void journal_declare_unused(struct jfr_type *type);

/* NULL when no recording is open, or when all lanes are taken, which is recorded as a loss. Avoid
 * JNI and JVMTI until leaving: they can block for a safepoint, and delay the end of a chunk. */
struct lane *journal_enter(void);
void journal_leave(struct lane *lane);

/* Appends an event of at most JOURNAL_EVENT_BYTES, or records a jdk.DataLoss. */
enum { JOURNAL_EVENT_BYTES = 16 << 10 };
void journal_write(struct lane *lane, const struct jfr_type *type, const struct jfr_value *values);

#define JOURNAL_WRITE(lane, type, ...) \
    journal_write(lane, type, (const struct jfr_value[]){__VA_ARGS__})

/* For an event that uses no keys: enters, writes and leaves. */
void journal_record(const struct jfr_type *type, const struct jfr_value *values);

#define JOURNAL_RECORD(type, ...) journal_record(type, (const struct jfr_value[]){__VA_ARGS__})

/* Like journal_write, but when the buffers are full the exception is added to a
 * jfrtui.ExceptionCount instead. */
void journal_write_exception(struct lane *lane, const struct jfr_type *type,
                             const struct jfr_value *values, uint64_t class_key,
                             uint64_t stack_key);

/* Adds exceptions that cannot be written singly. `lane` may be NULL, and either key 0. */
void journal_count_exceptions(struct lane *lane, uint64_t class_key, uint64_t stack_key,
                              uint64_t count);

/* Asks for what has been written to reach the file now rather than within half a second. */
void journal_flush_soon(void);

/* Keys are good until journal_leave. Key 0 is null, and is given when memory is at its bound. */

/* The key of a pool entry with these fields; equal entries share it. */
uint64_t journal_constant(struct lane *lane, const struct jfr_type *type,
                          const struct jfr_value *values);

/* The same for a type that is one string, such as a symbol or an enumeration. NULL gives 0. */
uint64_t journal_name(struct lane *lane, const struct jfr_type *type, const char *text);

/* Like journal_constant, for a caller that knows the entry to be new. It saves a search. */
uint64_t journal_new_constant(struct lane *lane, const struct jfr_type *type,
                              const struct jfr_value *values);

/* Gives a key now to an entry that is too costly to make here. `define` is run on the writer
 * thread before the key reaches the file, and must call journal_define for it. */
typedef void journal_definer(struct lane *lane, uint64_t key, uint64_t argument);
uint64_t journal_defer(struct lane *lane, const struct jfr_type *type, journal_definer *define,
                       uint64_t argument);
void journal_define(struct lane *lane, const struct jfr_type *type, uint64_t key,
                    const struct jfr_value *values);

/* A string field's value that is written in place. NULL gives null. */
struct jfr_value journal_text(const char *text);

/* A cache for values made of keys, emptied whenever keys change. `hash` alone identifies an entry,
 * so it must be a good 64-bit hash (hash.h), seeded for its purpose. 0 is a miss. Of threads that
 * remember one hash at once the first wins, and all get its value. */
uint64_t journal_recall(struct lane *lane, uint64_t hash);
uint64_t journal_remember(struct lane *lane, uint64_t hash, uint64_t value);
void journal_prefetch(struct lane *lane, uint64_t hash); /* for a recall that comes soon */

/* Differs whenever keys have changed, for a probe that keeps keys elsewhere. Never 0. */
uint32_t journal_generation(const struct lane *lane);

/* For a thread that keeps its lane for long: the writer is waiting for it to leave. */
bool journal_lane_is_wanted(const struct lane *lane);

#endif
