/* The input is a library's file. */
#include "hotspot/elf/symbols.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { COUNT = 3 };
    static const char *const prefixes[COUNT] = {"Java_NativeStacks", "b", "_ZN4Test"};
    static const uintptr_t addresses[COUNT] = {0, 0x1130, UINTPTR_MAX};
    struct symbols symbols;
    if (!symbols_parse(&symbols, data, size, 0))
        return 0;

    struct function_symbol named[COUNT], placed[COUNT];
    symbols_by_prefix(&symbols, prefixes, COUNT, named);
    symbols_by_address(&symbols, addresses, COUNT, placed);
    for (size_t i = 0; i < COUNT; i++) {
        if (named[i].name && strncmp(named[i].name, prefixes[i], strlen(prefixes[i])) != 0)
            abort();
        if (placed[i].name && (strlen(placed[i].name) >= size || placed[i].address > addresses[i]))
            abort();
    }
    return 0;
}
