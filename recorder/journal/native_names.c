#include "journal/native_names.h"

#include "hash.h"
#include "hotspot/elf/function_names.h"
#include "journal/names.h"
#include "journal/types.h"

#include <stdlib.h>
#include <string.h>

/* A deferred definition's argument has the library's number above the offset in it. */
enum { OFFSET_BITS = 48, BATCH = 2048 };

static struct wanted {
    uint64_t argument, key;
} wanted[BATCH];
static size_t wanted_count;

static struct symbol symbol_of(const char *text)
{
    return (struct symbol){text, strlen(text)};
}

/* JMC and the JDK need a descriptor. */
static struct method_names names_of(const char *library, const char *function)
{
    enum { ACC_NATIVE = 0x100 };
    return (struct method_names){
        {symbol_of(library)}, symbol_of(function), symbol_of("()V"), ACC_NATIVE};
}

static void gather(struct lane *lane, uint64_t key, uint64_t argument)
{
    if (wanted_count == BATCH)
        native_names_define(lane);
    wanted[wanted_count++] = (struct wanted){argument, key};
}

uint64_t native_method_key(struct lane *lane, uintptr_t function)
{
    const struct library *library = library_at(function);
    uint64_t argument =
        library ? (uint64_t)library_number(library) << OFFSET_BITS | (function - library->bias) : 0;
    uint64_t hash = hash_word((uintptr_t)native_method_key, argument);
    uint64_t key = journal_recall(lane, hash);
    if (key)
        return key;
    if (library) {
        key = journal_defer(lane, &type_method, gather, argument);
    } else {
        struct method_names names = names_of("[native]", "[frames missing]");
        key = names_method(lane, &names);
    }
    journal_remember(lane, hash, key);
    return key;
}

struct definition {
    struct lane *lane;
    const struct library *library;
    const struct wanted *wanted;
};

static void define(size_t index, const char *name, void *argument)
{
    const struct definition *definition = argument;
    struct method_names names = names_of(definition->library->name, name);
    names_define_method(definition->lane, definition->wanted[index].key, &names);
}

static int by_argument(const void *a, const void *b)
{
    uint64_t left = ((const struct wanted *)a)->argument;
    uint64_t right = ((const struct wanted *)b)->argument;
    return (left > right) - (left < right);
}

void native_names_define(struct lane *lane)
{
    static uintptr_t addresses[BATCH];
    qsort(wanted, wanted_count, sizeof *wanted, by_argument);
    for (size_t first = 0, end = 0; first < wanted_count; first = end) {
        uint64_t number = wanted[first].argument >> OFFSET_BITS;
        const struct library *library = library_numbered(number);
        for (; end < wanted_count && wanted[end].argument >> OFFSET_BITS == number; end++)
            addresses[end] = library->bias + (wanted[end].argument - (number << OFFSET_BITS));
        function_names_visit(library, &addresses[first], end - first, define,
                             &(struct definition){lane, library, &wanted[first]});
    }
    wanted_count = 0;
}
