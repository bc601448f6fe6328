#include "hotspot/metadata.h"

#include "hotspot/vm.h"

#include <string.h>

static struct metadata_layout at;

bool metadata_open(JNIEnv *jni)
{
    at.const_method_bytes = vm_type_size("ConstMethod");
    at.pool_bytes = vm_type_size("ConstantPool");
    return at.const_method_bytes > 0 && at.pool_bytes > 0 &&
           vm_fields((const struct vm_wanted[]){
               {&at.const_method, "Method", "_constMethod"},
               {&at.method_flags, "Method", "_access_flags"},
               {&at.pool, "ConstMethod", "_constants"},
               {&at.const_flags, "ConstMethod", vm_version >= 21 ? "_flags._flags" : "_flags"},
               {&at.code_size, "ConstMethod", "_code_size"},
               {&at.name_index, "ConstMethod", "_name_index"},
               {&at.signature_index, "ConstMethod", "_signature_index"},
               {&at.holder, "ConstantPool", "_pool_holder"},
               {&at.class_name, "Klass", "_name"},
               {&at.class_loader_data, "Klass InstanceKlass", "_class_loader_data"},
               {&at.class_flags, "Klass", "_access_flags"},
               {&at.symbol_length, "Symbol", "_length"},
               {&at.symbol_body, "Symbol", "_body"},
               {&at.klass_offset, "java_lang_Class", "_klass_offset"},
               {0},
           });
}

bool symbol_equals(struct symbol symbol, const char *text)
{
    return strlen(text) == symbol.length && memcmp(symbol.text, text, symbol.length) == 0;
}

bool symbol_starts_with(struct symbol symbol, const char *prefix)
{
    return symbol.length >= strlen(prefix) && memcmp(symbol.text, prefix, strlen(prefix)) == 0;
}

static struct symbol read_symbol(uintptr_t symbol)
{
    return (struct symbol){(const char *)symbol + at.symbol_body,
                           VM_AT(uint16_t, symbol + at.symbol_length)};
}

/* The class file's flags are the low 16 bits, less one that HotSpot borrows. */
static int read_modifiers(uintptr_t flags)
{
    return VM_AT(uint16_t, flags) & 0x7fff;
}

static uintptr_t const_method_of(uintptr_t method)
{
    return VM_AT(uintptr_t, method + at.const_method);
}

static struct symbol pool_symbol(uintptr_t const_method, intptr_t index_field)
{
    const uintptr_t *entries =
        (uintptr_t *)(VM_AT(uintptr_t, const_method + at.pool) + at.pool_bytes);
    return read_symbol(entries[VM_AT(uint16_t, const_method + index_field)]);
}

uintptr_t metadata_holder(uintptr_t method)
{
    return VM_AT(uintptr_t, VM_AT(uintptr_t, const_method_of(method) + at.pool) + at.holder);
}

struct class_names metadata_class_names(uintptr_t klass)
{
    return (struct class_names){read_symbol(VM_AT(uintptr_t, klass + at.class_name)),
                                read_modifiers(klass + at.class_flags) & ~CLASS_ACC_SUPER};
}

uintptr_t metadata_loader_data(uintptr_t klass)
{
    return VM_AT(uintptr_t, klass + at.class_loader_data);
}

struct method_names metadata_method_names(uintptr_t method)
{
    uintptr_t const_method = const_method_of(method);
    return (struct method_names){
        .holder = metadata_class_names(metadata_holder(method)),
        .name = pool_symbol(const_method, at.name_index),
        .descriptor = pool_symbol(const_method, at.signature_index),
        .modifiers = read_modifiers(method + at.method_flags),
    };
}

const uint8_t *metadata_bytecodes(uintptr_t method, size_t *count)
{
    uintptr_t const_method = const_method_of(method);
    *count = VM_AT(uint16_t, const_method + at.code_size);
    return (const uint8_t *)const_method + at.const_method_bytes;
}

uint32_t metadata_read_packed(const uint8_t **cursor)
{
    enum { LAST_BYTE_BELOW = 192, MOST_BYTES = 5, BITS = 6 };
    unsigned excluded = vm_version >= 20; /* JDK-8292758 took the zero byte out of use */
    uint32_t value = 0;
    for (int i = 0; i < MOST_BYTES; i++) {
        uint8_t byte = *(*cursor)++;
        value += (byte - excluded) << (BITS * i);
        if (byte < LAST_BYTE_BELOW)
            break;
    }
    return value;
}

static int read_signed(const uint8_t **cursor)
{
    uint32_t value = metadata_read_packed(cursor);
    return (int)(value >> 1) ^ -(int)(value & 1);
}

/* As Method::line_number_from_bci: the table follows the bytecodes, and need not be in order. */
int metadata_line(uintptr_t method, int bci)
{
    enum { HAS_LINE_TABLE = 1, LONG_PAIR = 0xff };
    if (!(VM_AT(uint8_t, const_method_of(method) + at.const_flags) & HAS_LINE_TABLE))
        return -1;
    size_t count;
    const uint8_t *cursor = metadata_bytecodes(method, &count);
    cursor += count;
    int best_bci = 0, best_line = -1;
    for (int start = 0, line = 0, pair; (pair = *cursor++);) {
        start += pair == LONG_PAIR ? read_signed(&cursor) : pair >> 3;
        line += pair == LONG_PAIR ? read_signed(&cursor) : pair & 7;
        if (start == bci)
            return line;
        if (start < bci && start >= best_bci) {
            best_bci = start;
            best_line = line;
        }
    }
    return best_line;
}

int metadata_klass_offset(void)
{
    return VM_AT(int, at.klass_offset);
}

uintptr_t metadata_klass_of(JNIEnv *jni, jclass klass)
{
    /* The field is hidden from JNI, but the id of an instance field is its offset and a tag. */
    jfieldID field = (jfieldID)((uintptr_t)metadata_klass_offset() << 2 | 2);
    return (*jni)->GetLongField(jni, klass, field);
}

uintptr_t metadata_method_of(jmethodID method)
{
    return VM_AT(uintptr_t, method);
}

const struct metadata_layout *metadata_layout(void)
{
    return &at;
}
