#include "hotspot/elf/symbols.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEBUG_FILES "/usr/lib/debug/.build-id/"

static bool fits(size_t file_bytes, uint64_t offset, uint64_t bytes)
{
    return offset <= file_bytes && bytes <= file_bytes - offset;
}

static bool holds_table(size_t file_bytes, uint64_t offset, uint64_t bytes)
{
    return fits(file_bytes, offset, bytes) && offset % sizeof(uint64_t) == 0;
}

bool symbols_parse(struct symbols *symbols, const void *file, size_t file_bytes, uintptr_t bias)
{
    *symbols = (struct symbols){.bias = bias};
    const char *bytes = file;
    const Elf64_Ehdr *header = file;
    if (file_bytes < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 ||
        !holds_table(file_bytes, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
        return false;

    const Elf64_Shdr *sections = (const Elf64_Shdr *)(bytes + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum && !symbols->complete; i++) {
        const Elf64_Shdr *table = &sections[i];
        if ((table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) ||
            table->sh_link >= header->e_shnum ||
            !holds_table(file_bytes, table->sh_offset, table->sh_size))
            continue;
        const Elf64_Shdr *strings = &sections[table->sh_link];
        if (!strings->sh_size || !fits(file_bytes, strings->sh_offset, strings->sh_size) ||
            bytes[strings->sh_offset + strings->sh_size - 1])
            continue;
        symbols->complete = table->sh_type == SHT_SYMTAB;
        symbols->table = (const Elf64_Sym *)(bytes + table->sh_offset);
        symbols->count = table->sh_size / sizeof(Elf64_Sym);
        symbols->strings = bytes + strings->sh_offset;
        symbols->string_bytes = strings->sh_size;
    }
    return symbols->table != NULL;
}

static bool open_file(struct symbols *symbols, const char *path, uintptr_t bias)
{
    *symbols = (struct symbols){0};
    /* O_NONBLOCK: whatever lies at that path by now must not hold us up. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    struct stat status;
    void *file =
        fstat(fd, &status) ? MAP_FAILED : mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (file == MAP_FAILED)
        return false;
    bool parsed = symbols_parse(symbols, file, status.st_size, bias);
    symbols->mapping = file;
    symbols->mapping_bytes = status.st_size;
    if (!parsed)
        symbols_close(symbols);
    return parsed;
}

static bool file_has(const struct symbols *symbols, size_t offset, const void *bytes, size_t count)
{
    return fits(symbols->mapping_bytes, offset, count) &&
           memcmp((const char *)symbols->mapping + offset, bytes, count) == 0;
}

/* An upgrade replaces the files of a process that goes on running. */
static bool is_file_of(const struct symbols *symbols, const struct library *library)
{
    return file_has(symbols, library->build_id_offset, library->build_id,
                    library->build_id_bytes) &&
           file_has(symbols, library->mark_offset, library->mark,
                    library->eh_frame_hdr ? sizeof library->mark : 0);
}

static bool open_debug_file(struct symbols *symbols, const struct library *library)
{
    char path[sizeof DEBUG_FILES + 2 * LIBRARY_BUILD_ID_BYTES + sizeof "/.debug"] = DEBUG_FILES;
    char *end = path + strlen(path);
    for (size_t i = 0; i < library->build_id_bytes; i++)
        end += sprintf(end, i ? "%02x" : "%02x/", library->build_id[i]);
    memcpy(end, ".debug", sizeof ".debug");
    return library->build_id_bytes && open_file(symbols, path, library->bias);
}

bool symbols_open(struct symbols *symbols, const struct library *library)
{
    /* The vDSO has no file, but the kernel maps all of it, and its section headers come last. */
    if (library->begin == getauxval(AT_SYSINFO_EHDR)) {
        const Elf64_Ehdr *header = (const Elf64_Ehdr *)library->begin;
        size_t bytes = header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr);
        return symbols_parse(symbols, header, bytes, library->bias);
    }

    if (open_file(symbols, library->path, library->bias) && !is_file_of(symbols, library))
        symbols_close(symbols);
    struct symbols debug;
    if (!symbols->complete && open_debug_file(&debug, library)) {
        symbols_close(symbols);
        *symbols = debug;
    }
    return symbols->table != NULL;
}

void symbols_close(struct symbols *symbols)
{
    if (symbols->mapping)
        munmap(symbols->mapping, symbols->mapping_bytes);
    *symbols = (struct symbols){0};
}

static bool is_function(const struct symbols *symbols, const Elf64_Sym *symbol)
{
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
           symbol->st_name && symbol->st_name < symbols->string_bytes;
}

static struct function_symbol function_of(const struct symbols *symbols, const Elf64_Sym *symbol)
{
    return (struct function_symbol){symbols->strings + symbol->st_name,
                                    symbols->bias + symbol->st_value, symbol->st_size};
}

void symbols_by_prefix(const struct symbols *symbols, const char *const *prefixes, size_t count,
                       struct function_symbol *found)
{
    /* Mangled names start alike, so most are turned away by a later character: the sixth. */
    enum { TELLING = 5 };
    bool wanted[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        found[i] = (struct function_symbol){0};
        if (strlen(prefixes[i]) > TELLING)
            wanted[(uint8_t)prefixes[i][TELLING]] = true;
        else
            memset(wanted, true, sizeof wanted);
    }

    size_t missing = count;
    for (size_t n = 0; n < symbols->count && missing; n++) {
        const Elf64_Sym *symbol = &symbols->table[n];
        if (!is_function(symbols, symbol))
            continue;
        const char *name = symbols->strings + symbol->st_name;
        if (symbols->string_bytes - symbol->st_name > TELLING && !wanted[(uint8_t)name[TELLING]])
            continue;
        for (size_t i = 0; i < count; i++) {
            if (!found[i].name && strncmp(name, prefixes[i], strlen(prefixes[i])) == 0 &&
                !strchr(name, '.')) {
                found[i] = function_of(symbols, symbol);
                missing--;
            }
        }
    }
}

/* Of a function's aliases, programmers know `malloc` and not `__GI___libc_malloc`. */
static bool is_plainer(const char *name, const char *other)
{
    size_t underscores = strspn(name, "_"), other_underscores = strspn(other, "_");
    return underscores != other_underscores ? underscores < other_underscores
                                            : strlen(name) < strlen(other);
}

/* Cuts the addresses' span into equal parts, so that nearly every symbol is dismissed at a glance.
 */
enum { PARTS = 1024 };
struct shortcuts {
    unsigned shift;
    uint32_t first[PARTS]; /* the index of the first address in or after each part */
};

static void find_shortcuts(struct shortcuts *shortcuts, const uintptr_t *addresses, size_t count)
{
    shortcuts->shift = 0;
    while ((addresses[count - 1] - addresses[0]) >> shortcuts->shift >= PARTS)
        shortcuts->shift++;
    for (size_t part = 0, i = 0; part < PARTS; part++) {
        while (i < count - 1 && (addresses[i] - addresses[0]) >> shortcuts->shift < part)
            i++;
        shortcuts->first[part] = i;
    }
}

void symbols_by_address(const struct symbols *symbols, const uintptr_t *addresses, size_t count,
                        struct function_symbol *found)
{
    if (!count)
        return;
    memset(found, 0, count * sizeof *found);
    struct shortcuts shortcuts;
    find_shortcuts(&shortcuts, addresses, count);

    for (const Elf64_Sym *symbol = symbols->table; symbol < symbols->table + symbols->count;
         symbol++) {
        uintptr_t begin = symbols->bias + symbol->st_value;
        uintptr_t last = begin + symbol->st_size - (symbol->st_size != 0); /* assembly gives none */
        uintptr_t part = (begin < addresses[0] ? 0 : begin - addresses[0]) >> shortcuts.shift;
        for (size_t i = shortcuts.first[part < PARTS ? part : PARTS - 1];
             i < count && addresses[i] <= last; i++) {
            if (addresses[i] < begin || !is_function(symbols, symbol))
                continue;
            struct function_symbol function = function_of(symbols, symbol);
            if (!found[i].name || is_plainer(function.name, found[i].name))
                found[i] = function;
        }
    }
}
