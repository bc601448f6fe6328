#include "hotspot/elf/function_names.h"

#include "hotspot/elf/symbols.h"
#include "hotspot/fault.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/demangle.h>

/* The demangler takes stack in proportion to its input, and refuses more than this. */
enum { NAME_BYTES = 1024 };

struct name {
    char text[NAME_BYTES];
    size_t length;
};

static void append(const char *text, size_t length, void *argument)
{
    struct name *name = argument;
    size_t room = sizeof name->text - 1 - name->length;
    length = length < room ? length : room;
    memcpy(name->text + name->length, text, length);
    name->length += length;
    name->text[name->length] = 0;
}

struct lookup {
    const struct library *library;
    uintptr_t address;
    const char *symbol;
    struct name mangled;
};

static void copy_symbol(void *argument)
{
    struct lookup *lookup = argument;
    /* Without a symbol's version, or the suffix of a compiler's clone, such as .cold or .part.0. */
    append(lookup->symbol, strcspn(lookup->symbol, ".@"), &lookup->mangled);
}

static void copy_export(void *argument)
{
    struct lookup *lookup = argument;
    if (library_at(lookup->address) == lookup->library)
        copy_symbol(lookup);
}

/* Jars unpack their JNI libraries and delete them once loaded, which leaves only the exports. */
static void find_export(struct lookup *lookup)
{
    Dl_info info;
    if (!dladdr((const void *)lookup->address, &info) || !info.dli_sname)
        return;
    lookup->symbol = info.dli_sname;
    fault_guard(copy_export, lookup);
}

struct search {
    struct symbols symbols;
    const uintptr_t *addresses;
    size_t count;
    struct function_symbol *found;
};

static void search_symbols(void *argument)
{
    struct search *search = argument;
    symbols_by_address(&search->symbols, search->addresses, search->count, search->found);
}

void function_names_visit(const struct library *library, const uintptr_t *addresses, size_t count,
                          function_name_visitor *visit, void *argument)
{
    /* Guarded, because the file of an unloaded library can be rewritten under our mapping. */
    struct search search = {{0}, addresses, count, calloc(count, sizeof *search.found)};
    bool searched = search.found && symbols_open(&search.symbols, library) &&
                    fault_guard(search_symbols, &search);

    for (size_t i = 0; i < count; i++) {
        struct lookup lookup = {library, addresses[i], searched ? search.found[i].name : NULL};
        if (lookup.symbol)
            fault_guard(copy_symbol, &lookup);
        else if (!searched)
            find_export(&lookup);

        struct name name = {.length = 0};
        if (!lookup.mangled.length)
            snprintf(name.text, sizeof name.text, "0x%" PRIxPTR, addresses[i] - library->bias);
        else if (!cplus_demangle_v3_callback(lookup.mangled.text, DMGL_NO_OPTS, append, &name))
            name = lookup.mangled;
        visit(i, name.text, argument);
    }
    symbols_close(&search.symbols);
    free(search.found);
}
