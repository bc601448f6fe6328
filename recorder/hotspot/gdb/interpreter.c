/* HotSpot's names are Symbols: a length, and characters with no NUL after them. A backtrace shows
 * such a string only in Pascal, where gdb knows a record of `length` and `st` to be one. */
#include "hotspot/gdb/interpreter.h"

#include "hotspot/elf/dwarf.h"
#include "hotspot/frame_rules.h"
#include "hotspot/metadata.h"

enum entry {
    END_OF_CHILDREN,
    UNIT,
    NUMBER,
    ARRAY,
    RANGE,
    RECORD,
    MEMBER,
    POINTER,
    FUNCTION,
    ARGUMENT
};

void gdb_interpreter_abbreviations(struct emitter *out)
{
    /* clang-format off */
    EMIT(out,
         UNIT, DW_TAG_compile_unit, true,
             DW_AT_name, DW_FORM_string, DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr,
             DW_AT_language, DW_FORM_data1, 0, 0,
         NUMBER, DW_TAG_base_type, false,
             DW_AT_name, DW_FORM_string, DW_AT_byte_size, DW_FORM_data1,
             DW_AT_encoding, DW_FORM_data1, 0, 0,
         ARRAY, DW_TAG_array_type, true,
             DW_AT_type, DW_FORM_ref4, 0, 0,
         RANGE, DW_TAG_subrange_type, false,
             DW_AT_upper_bound, DW_FORM_data1, 0, 0,
         RECORD, DW_TAG_structure_type, true,
             DW_AT_name, DW_FORM_string, DW_AT_byte_size, DW_FORM_data1, 0, 0,
         MEMBER, DW_TAG_member, false,
             DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref4,
             DW_AT_data_member_location, DW_FORM_data1, 0, 0,
         POINTER, DW_TAG_pointer_type, false,
             DW_AT_type, DW_FORM_ref4, 0, 0,
         FUNCTION, DW_TAG_subprogram, true,
             DW_AT_name, DW_FORM_string, DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr,
             0, 0,
         ARGUMENT, DW_TAG_formal_parameter, false,
             DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref4,
             DW_AT_location, DW_FORM_exprloc, 0, 0,
         0);
    /* clang-format on */
}

/* Returns the entry's offset in `out`. */
static size_t begin_entry(struct emitter *out, enum entry entry, const char *name)
{
    size_t offset = out->size;
    EMIT(out, entry);
    if (name)
        emit_text(out, name);
    return offset;
}

static void write_member(struct emitter *out, const char *name, size_t type, intptr_t offset)
{
    begin_entry(out, MEMBER, name);
    emit_fixed(out, type, 4);
    EMIT(out, offset);
}

/* Returns the reference to the type Symbol*. References count from `unit`. */
static size_t write_types(struct emitter *out, size_t unit)
{
    size_t length = begin_entry(out, NUMBER, "word") - unit;
    EMIT(out, sizeof(uint16_t), DW_ATE_unsigned);
    size_t character = begin_entry(out, NUMBER, "char") - unit;
    EMIT(out, sizeof(char), DW_ATE_unsigned_char);
    size_t characters = begin_entry(out, ARRAY, NULL) - unit;
    emit_fixed(out, character, 4);
    EMIT(out, RANGE, 1, END_OF_CHILDREN);

    size_t symbol = begin_entry(out, RECORD, "JavaName") - unit;
    EMIT(out, metadata_layout()->symbol_body + 1);
    write_member(out, "length", length, metadata_layout()->symbol_length);
    write_member(out, "st", characters, metadata_layout()->symbol_body);
    EMIT(out, END_OF_CHILDREN);

    size_t pointer = begin_entry(out, POINTER, NULL) - unit;
    emit_fixed(out, symbol, 4);
    return pointer;
}

static void add_offset(struct emitter *out, intptr_t offset)
{
    EMIT(out, DW_OP_plus_uconst);
    emit_unsigned(out, offset);
}

static void load_field(struct emitter *out, intptr_t offset)
{
    add_offset(out, offset);
    EMIT(out, DW_OP_deref);
}

/* These two turn a ConstMethod* into the address of a Symbol*. */
static void locate_class_name(struct emitter *out)
{
    load_field(out, metadata_layout()->pool);
    load_field(out, metadata_layout()->holder);
    add_offset(out, metadata_layout()->class_name);
}

static void locate_method_name(struct emitter *out)
{
    EMIT(out, DW_OP_dup);
    load_field(out, metadata_layout()->pool);
    add_offset(out, metadata_layout()->pool_bytes);
    EMIT(out, DW_OP_swap);
    add_offset(out, metadata_layout()->name_index);
    EMIT(out, DW_OP_deref_size, sizeof(uint16_t), DW_OP_lit0 + 3, DW_OP_shl, DW_OP_plus);
}

static void write_argument(struct emitter *out, const char *name, size_t type,
                           void (*locate)(struct emitter *out))
{
    begin_entry(out, ARGUMENT, name);
    emit_fixed(out, type, 4);
    struct emitted_length length = emit_length_begin(out, 1);
    frame_rules_interpreted_method(out);
    load_field(out, metadata_layout()->const_method);
    locate(out);
    emit_length_end(out, length);
}

void gdb_interpreter_info(struct emitter *out, const char *name, uintptr_t begin, uintptr_t end)
{
    enum { DWARF_VERSION = 4 };
    const uint64_t bounds[] = {begin, end};
    struct emitted_length unit = emit_length_begin(out, 4);
    emit_fixed(out, DWARF_VERSION, 2);
    emit_fixed(out, 0, 4); /* the offset of the abbreviations */
    EMIT(out, sizeof begin);

    begin_entry(out, UNIT, name);
    emit(out, bounds, sizeof bounds);
    EMIT(out, DW_LANG_Pascal83);
    size_t type = write_types(out, unit.offset);
    begin_entry(out, FUNCTION, name);
    emit(out, bounds, sizeof bounds);
    write_argument(out, "class", type, locate_class_name);
    write_argument(out, "method", type, locate_method_name);
    EMIT(out, END_OF_CHILDREN, END_OF_CHILDREN);
    emit_length_end(out, unit);
}
