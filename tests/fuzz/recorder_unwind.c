/* The input is a mapped library that begins with its .eh_frame_hdr. Its first functions are
 * unwound over a stack that is full of pointers into itself. */
#include "hotspot/elf/cfi.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { WORDS = 64, INDEX_AT = 12, ENTRY_BYTES = 8, FUNCTIONS = 8 };
    static const struct cfi_registers numbers = {16, 7, 6};
    uintptr_t stack[WORDS], begin = (uintptr_t)data;
    for (size_t i = 0; i < WORDS; i++)
        stack[i] = (uintptr_t)&stack[(i * 7 + 3) % WORDS];
    const struct library library = {.begin = begin, .end = begin + size, .eh_frame_hdr = begin};

    for (size_t i = 0; i < FUNCTIONS && INDEX_AT + (i + 1) * ENTRY_BYTES <= size; i++) {
        int32_t function;
        memcpy(&function, data + INDEX_AT + i * ENTRY_BYTES, sizeof function);
        uintptr_t pc = begin + function + 16 * i + 1;
        struct fde fde;
        const struct frame_pointers before = {pc, (uintptr_t)&stack[4], (uintptr_t)&stack[16]};
        struct frame_pointers frame = before;
        if (!eh_frame_find(&library, pc, &fde))
            continue;
        enum unwind_result result =
            cfi_step(&fde, pc, &numbers, &frame, (uintptr_t)stack, (uintptr_t)(stack + WORDS));
        bool moved = result == UNWIND_CALLER || result == UNWIND_INTERRUPTED;
        if (pc < fde.begin || pc >= fde.end || moved != (frame.sp > before.sp))
            abort();
    }
    return 0;
}
