#include "hotspot/elf/emit.h"

#include <stdlib.h>
#include <string.h>

void emit(struct emitter *out, const void *bytes, size_t size)
{
    if (out->failed || !size)
        return;
    if (size > out->capacity - out->size) {
        size_t capacity = (out->size + size) * 3 / 2 + 32;
        uint8_t *grown = realloc(out->bytes, capacity);
        out->failed = !grown;
        if (!grown)
            return;
        out->bytes = grown;
        out->capacity = capacity;
    }
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

void emit_fixed(struct emitter *out, uint64_t value, size_t size)
{
    emit(out, &value, size);
}

void emit_unsigned(struct emitter *out, uint64_t value)
{
    for (; value > 0x7f; value >>= 7)
        EMIT(out, value | 0x80);
    EMIT(out, value);
}

void emit_signed(struct emitter *out, int64_t value)
{
    for (; value < -0x40 || value > 0x3f; value >>= 7)
        EMIT(out, value | 0x80);
    EMIT(out, value & 0x7f);
}

void emit_text(struct emitter *out, const char *text)
{
    emit(out, text, strlen(text) + 1);
}

void emit_padding(struct emitter *out)
{
    emit_fixed(out, 0, -out->size % sizeof(uint64_t));
}

struct emitted_length emit_length_begin(struct emitter *out, size_t size)
{
    struct emitted_length length = {out->size, size};
    emit_fixed(out, 0, size);
    return length;
}

void emit_length_end(struct emitter *out, struct emitted_length length)
{
    uint64_t value = out->size - length.offset - length.size;
    if (!out->failed)
        memcpy(out->bytes + length.offset, &value, length.size);
}
