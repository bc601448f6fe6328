/* The formats are those of the Linux Standard Base, "Exception Frames". */
#include "hotspot/elf/eh_frame.h"

enum pointer_encoding {
    POINTER_WORD = 0x00,
    POINTER_UDATA4 = 0x03,
    POINTER_UDATA8 = 0x04,
    POINTER_SDATA4 = 0x0b,
    POINTER_SDATA8 = 0x0c,
    POINTER_FORMAT = 0x0f,
    POINTER_FROM_HERE = 0x10,
    POINTER_FROM_HEADER = 0x30,
    POINTER_BASE = 0x70,
};

struct index_entry {
    int32_t function, fde; /* both from the start of .eh_frame_hdr */
};

static struct dwarf_cursor cursor_at(const struct library *library, uintptr_t address)
{
    if (address < library->begin || address >= library->end)
        return (struct dwarf_cursor){.failed = true};
    return (struct dwarf_cursor){address, library->end};
}

static uintptr_t read_pointer(struct dwarf_cursor *cursor, unsigned encoding)
{
    uintptr_t base = (encoding & POINTER_BASE) == POINTER_FROM_HERE ? cursor->at : 0;
    switch (encoding & POINTER_FORMAT) {
    case POINTER_SDATA4:
        return base + (int32_t)dwarf_fixed(cursor, 4);
    case POINTER_UDATA4:
        return base + dwarf_fixed(cursor, 4);
    case POINTER_WORD:
    case POINTER_UDATA8:
    case POINTER_SDATA8:
        return base + dwarf_fixed(cursor, 8);
    default:
        cursor->failed = true;
        return 0;
    }
}

static struct index_entry index_entry(const struct dwarf_cursor *index, size_t i)
{
    struct index_entry entry;
    memcpy(&entry, (const char *)index->at + i * sizeof entry, sizeof entry);
    return entry;
}

/* The address of the last entry whose function starts at or before `pc`, or 0. */
static uintptr_t search_index(const struct library *library, uintptr_t pc)
{
    uintptr_t header = library->eh_frame_hdr;
    struct dwarf_cursor cursor = cursor_at(library, header);
    unsigned version = dwarf_fixed(&cursor, 1);
    unsigned section_encoding = dwarf_fixed(&cursor, 1);
    unsigned count_encoding = dwarf_fixed(&cursor, 1);
    unsigned entry_encoding = dwarf_fixed(&cursor, 1);
    read_pointer(&cursor, section_encoding);
    size_t count = (uint32_t)read_pointer(&cursor, count_encoding);
    struct dwarf_cursor index = dwarf_take(&cursor, count * sizeof(struct index_entry));
    if (index.failed || version != 1 || entry_encoding != (POINTER_FROM_HEADER | POINTER_SDATA4) ||
        !count)
        return 0;

    size_t first = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        first += header + index_entry(&index, first + left / 2).function <= pc ? left / 2 : 0;
    return header + index_entry(&index, first).fde;
}

static struct dwarf_cursor read_record(const struct library *library, uintptr_t address)
{
    struct dwarf_cursor cursor = cursor_at(library, address);
    uint64_t bytes = dwarf_fixed(&cursor, 4);
    return dwarf_take(&cursor, bytes);
}

struct augmentation {
    bool has_data;
    unsigned encoding; /* of the function's bounds */
};

static bool read_common(struct dwarf_cursor cie, struct fde *fde, struct augmentation *augmentation)
{
    uint64_t id = dwarf_fixed(&cie, 4);
    unsigned version = dwarf_fixed(&cie, 1);
    struct dwarf_cursor letters = cie;
    while (dwarf_fixed(&cie, 1))
        continue;
    fde->code_factor = dwarf_unsigned(&cie);
    fde->data_factor = dwarf_signed(&cie);
    fde->return_register = version == 1 ? dwarf_fixed(&cie, 1) : dwarf_unsigned(&cie);
    fde->is_signal_frame = false;

    char letter = (char)dwarf_fixed(&letters, 1);
    *augmentation = (struct augmentation){.has_data = letter == 'z'};
    if (id || (version != 1 && version != 3) || (letter && !augmentation->has_data))
        return false;
    struct dwarf_cursor data = augmentation->has_data ? dwarf_block(&cie) : cie;
    while (letter && (letter = (char)dwarf_fixed(&letters, 1))) {
        if (letter == 'R')
            augmentation->encoding = dwarf_fixed(&data, 1);
        else if (letter == 'P')
            read_pointer(&data, dwarf_fixed(&data, 1));
        else if (letter == 'L')
            dwarf_fixed(&data, 1);
        else if (letter == 'S')
            fde->is_signal_frame = true;
    }
    fde->initial_program = cie;
    return !cie.failed && !data.failed;
}

bool eh_frame_find(const struct library *library, uintptr_t pc, struct fde *fde)
{
    struct dwarf_cursor entry = read_record(library, search_index(library, pc));
    uintptr_t common = entry.at;
    common -= dwarf_fixed(&entry, 4);
    struct augmentation augmentation;
    if (entry.failed || !read_common(read_record(library, common), fde, &augmentation))
        return false;

    fde->begin = read_pointer(&entry, augmentation.encoding);
    fde->end = fde->begin + read_pointer(&entry, augmentation.encoding & POINTER_FORMAT);
    if (augmentation.has_data)
        dwarf_block(&entry);
    fde->program = entry;
    return !entry.failed && pc >= fde->begin && pc < fde->end;
}
