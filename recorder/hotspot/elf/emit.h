/* Writes DWARF's encodings into memory that grows. Not for signal handlers. */
#ifndef HOTSPOT_ELF_EMIT_H
#define HOTSPOT_ELF_EMIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as zeros. Once memory has run out, `failed` is set and nothing more is written. The owner
 * frees `bytes` in either case. */
struct emitter {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
};

void emit(struct emitter *out, const void *bytes, size_t size);
void emit_fixed(struct emitter *out, uint64_t value, size_t size);
void emit_unsigned(struct emitter *out, uint64_t value);
void emit_signed(struct emitter *out, int64_t value);
void emit_text(struct emitter *out, const char *text); /* with its NUL */

#define EMIT(out, ...) \
    emit(out, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/* Adds zeros up to a multiple of 8 bytes. */
void emit_padding(struct emitter *out);

/* Leaves room for the length of what follows, which emit_length_end fills in. A length of one byte
 * below 128 is also an unsigned LEB128. */
struct emitted_length {
    size_t offset, size;
};
struct emitted_length emit_length_begin(struct emitter *out, size_t size);
void emit_length_end(struct emitter *out, struct emitted_length length);

#endif
