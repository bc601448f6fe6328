#include "journal/names.h"

#include "hash.h"
#include "hotspot/vm.h"
#include "journal/lane.h"
#include "journal/moves.h"
#include "journal/types.h"

#include <string.h>

static bool is_surrogate(const uint8_t *at, const uint8_t *end, uint8_t half)
{
    return end - at >= 3 && at[0] == 0xed && (at[1] & 0xf0) == half;
}

size_t names_to_utf8(char *text, size_t length)
{
    enum { HIGH = 0xa0, LOW = 0xb0 };
    uint8_t *out = (uint8_t *)text;
    for (const uint8_t *in = out, *end = in + length; in < end;) {
        if (in[0] == 0xc0 && end - in >= 2 && in[1] == 0x80) {
            *out++ = 0;
            in += 2;
        } else if (is_surrogate(in, end, HIGH) && is_surrogate(in + 3, end, LOW)) {
            uint32_t point = 0x10000 + ((in[1] & 15) << 16 | (in[2] & 63) << 10 |
                                        (in[4] & 15) << 6 | (in[5] & 63));
            *out++ = 0xf0 | point >> 18;
            for (int shift = 12; shift >= 0; shift -= 6)
                *out++ = 0x80 | (point >> shift & 63);
            in += 6;
        } else {
            *out++ = *in++;
        }
    }
    return out - (uint8_t *)text;
}

/* The program has pushed the dictionary out of the cache, so each search of it is slow. Classes and
 * methods are therefore found by hashes of their texts: one search for a known one, and for a new
 * one a few that do not wait for each other. */
static uint64_t text_hash(struct symbol text, const struct jfr_type *type)
{
    return hash_bytes(text.text, text.length, ~(uintptr_t)type); /* not lane_intern's seed */
}

static uint64_t new_symbol(struct lane *lane, struct symbol symbol)
{
    struct jfr_value value = {.length = symbol.length, .text = symbol.text};
    if (memchr(symbol.text, 0xc0, symbol.length) || memchr(symbol.text, 0xed, symbol.length)) {
        size_t length = symbol.length < TEXT_BYTES ? symbol.length : TEXT_BYTES;
        value.text = memcpy(lane->text, symbol.text, length);
        value.length = names_to_utf8(lane->text, length);
    }
    return journal_new_constant(lane, &type_symbol, &value);
}

static uint64_t symbol_key(struct lane *lane, struct symbol symbol, uint64_t hash)
{
    uint64_t key = journal_recall(lane, hash);
    return key ? key : journal_remember(lane, hash, new_symbol(lane, symbol));
}

/* As in Flight Recorder, tools leave these classes' frames out of the stacks that they print. */
static bool is_hidden(struct symbol name)
{
    return memmem(name.text, name.length, "+0x", 3) ||
           memmem(name.text, name.length, "$$Lambda", 8);
}

static uint64_t package_key(struct lane *lane, struct symbol class_name)
{
    const char *slash = memrchr(class_name.text, '/', class_name.length);
    if (!slash || class_name.text[0] == '[')
        return 0;
    struct symbol name = {class_name.text, slash - class_name.text};
    uint64_t hash = text_hash(name, &type_package), key = journal_recall(lane, hash);
    if (key)
        return key;
    struct jfr_value symbol = {.key = new_symbol(lane, name)};
    return journal_remember(lane, hash,
                            symbol.key ? journal_new_constant(lane, &type_package, &symbol) : 0);
}

static uint64_t class_hash(const struct class_names *names)
{
    return hash_word(text_hash(names->name, &type_class), names->modifiers);
}

/* What the dictionary holds of a class: its key, and this above it. */
#define HIDDEN (UINT64_C(1) << 32)

static uint64_t class_entry(struct lane *lane, const struct class_names *names, uint64_t hash)
{
    uint64_t entry = journal_recall(lane, hash);
    if (entry)
        return entry;
    bool hidden = is_hidden(names->name);
    const struct jfr_value fields[] = {
        {.key = 0}, /* the loader, which jdk.ClassLoad gives */
        {.key = new_symbol(lane, names->name)},
        {.key = package_key(lane, names->name)},
        {.integer = names->modifiers},
        {.integer = hidden},
    };
    uint64_t key = fields[1].key ? journal_new_constant(lane, &type_class, fields) : 0;
    return journal_remember(lane, hash, key && hidden ? key | HIDDEN : key);
}

uint64_t names_class(struct lane *lane, const struct class_names *names)
{
    return (uint32_t)class_entry(lane, names, class_hash(names));
}

struct method_hashes {
    uint64_t holder, name, descriptor;
};

static struct method_hashes hash_method(const struct method_names *names)
{
    return (struct method_hashes){class_hash(&names->holder), text_hash(names->name, &type_symbol),
                                  text_hash(names->descriptor, &type_symbol)};
}

enum { METHOD_FIELDS = 5 };

/* False if the class, name or descriptor is missing, without which the JDK cannot print it. */
static bool fill_method(struct lane *lane, const struct method_names *names,
                        const struct method_hashes *hashes, struct jfr_value *out)
{
    generation_prefetch_entry(lane->generation, hashes->holder);
    generation_prefetch_entry(lane->generation, hashes->name);
    generation_prefetch_entry(lane->generation, hashes->descriptor);
    uint64_t holder = class_entry(lane, &names->holder, hashes->holder);
    const struct jfr_value fields[METHOD_FIELDS] = {
        {.key = (uint32_t)holder},
        {.key = symbol_key(lane, names->name, hashes->name)},
        {.key = symbol_key(lane, names->descriptor, hashes->descriptor)},
        {.integer = names->modifiers},
        {.integer = (holder & HIDDEN) != 0},
    };
    memcpy(out, fields, sizeof fields);
    return holder && fields[1].key && fields[2].key;
}

void names_define_method(struct lane *lane, uint64_t key, const struct method_names *names)
{
    struct method_hashes hashes = hash_method(names);
    struct jfr_value fields[METHOD_FIELDS];
    if (fill_method(lane, names, &hashes, fields))
        journal_define(lane, &type_method, key, fields);
}

uint64_t names_method(struct lane *lane, const struct method_names *names)
{
    struct method_hashes hashes = hash_method(names);
    journal_prefetch(lane, hashes.holder);
    journal_prefetch(lane, hashes.name);
    journal_prefetch(lane, hashes.descriptor);
    uint64_t hash = hash_word(hash_word(hash_word(hashes.holder, hashes.name), hashes.descriptor),
                              names->modifiers);
    uint64_t key = journal_recall(lane, hash);
    struct jfr_value fields[METHOD_FIELDS];
    if (key || !fill_method(lane, names, &hashes, fields))
        return key;
    return journal_remember(lane, hash, journal_new_constant(lane, &type_method, fields));
}

uint64_t names_vm_class(struct lane *lane, uintptr_t klass)
{
    uint64_t hash = hash_word((uintptr_t)&type_class + (metadata_epoch() << 32), klass);
    uint64_t key = journal_recall(lane, hash);
    if (key)
        return key;
    struct class_names names = metadata_class_names(klass);
    return journal_remember(lane, hash, names_class(lane, &names));
}

uint64_t names_vm_method(struct lane *lane, uintptr_t method)
{
    struct method_names names = metadata_method_names(method);
    return names_method(lane, &names);
}

static void release(struct symbol symbol)
{
    (*vm_jvmti)->Deallocate(vm_jvmti, (unsigned char *)symbol.text);
}

bool names_jvmti_borrow_class(jclass klass, struct class_names *names)
{
    char *text;
    if ((*vm_jvmti)->GetClassSignature(vm_jvmti, klass, &text, NULL))
        return false;
    size_t length = strlen(text);
    if (text[0] == 'L') {
        length -= 2;
        memmove(text, text + 1, length);
    }
    /* A hidden class's name has a dot where HotSpot's own has a plus. */
    char *dot = memchr(text, '.', length);
    if (dot)
        *dot = '+';
    *names = (struct class_names){{text, length}};
    (*vm_jvmti)->GetClassModifiers(vm_jvmti, klass, &names->modifiers);
    names->modifiers &= ~CLASS_ACC_SUPER;
    return true;
}

bool names_jvmti_borrow(JNIEnv *jni, jmethodID method, struct method_names *names)
{
    jclass holder;
    if ((*vm_jvmti)->GetMethodDeclaringClass(vm_jvmti, method, &holder))
        return false;
    bool found = names_jvmti_borrow_class(holder, &names->holder);
    (*jni)->DeleteLocalRef(jni, holder);
    if (!found)
        return false;
    char *name, *descriptor;
    if ((*vm_jvmti)->GetMethodName(vm_jvmti, method, &name, &descriptor, NULL)) {
        release(names->holder.name);
        return false;
    }
    names->name = (struct symbol){name, strlen(name)};
    names->descriptor = (struct symbol){descriptor, strlen(descriptor)};
    names->modifiers = 0;
    (*vm_jvmti)->GetMethodModifiers(vm_jvmti, method, &names->modifiers);
    return true;
}

void names_jvmti_release_class(const struct class_names *names)
{
    release(names->name);
}

void names_jvmti_release(const struct method_names *names)
{
    release(names->holder.name);
    release(names->name);
    release(names->descriptor);
}

static uint64_t jvmti_class_key(struct lane *lane, jclass klass)
{
    struct class_names names;
    if (!names_jvmti_borrow_class(klass, &names))
        return 0;
    uint64_t key = names_class(lane, &names);
    release(names.name);
    return key;
}

uint64_t names_any_class(struct lane *lane, uintptr_t klass, jclass type)
{
    return klass ? names_vm_class(lane, klass) : type ? jvmti_class_key(lane, type) : 0;
}

uint64_t names_jvmti_method(struct lane *lane, JNIEnv *jni, jmethodID method)
{
    struct method_names names;
    if (!names_jvmti_borrow(jni, method, &names))
        return 0;
    uint64_t key = names_method(lane, &names);
    names_jvmti_release(&names);
    return key;
}

int names_jvmti_line(jmethodID method, jlocation location)
{
    jint count;
    jvmtiLineNumberEntry *lines;
    if ((*vm_jvmti)->GetLineNumberTable(vm_jvmti, method, &count, &lines))
        return -1;
    const jvmtiLineNumberEntry *best = NULL;
    for (const jvmtiLineNumberEntry *line = lines; line < lines + count; line++)
        if (line->start_location <= location &&
            (!best || line->start_location > best->start_location))
            best = line;
    int number = best ? best->line_number : -1;
    (*vm_jvmti)->Deallocate(vm_jvmti, (unsigned char *)lines);
    return number;
}

int names_vm_original_bci(uintptr_t method, int bci)
{
    if (!moves_exist)
        return bci;
    size_t code_bytes;
    metadata_bytecodes(method, &code_bytes);
    struct method_names names = metadata_method_names(method);
    return moves_original_bci(&names, code_bytes, bci);
}

int names_jvmti_original_bci(JNIEnv *jni, const jvmtiFrameInfo *frame)
{
    jlocation first, last;
    struct method_names names;
    if (!moves_exist || (*vm_jvmti)->GetMethodLocation(vm_jvmti, frame->method, &first, &last) ||
        !names_jvmti_borrow(jni, frame->method, &names))
        return (int)frame->location;
    int bci = moves_original_bci(&names, last + 1, (int)frame->location);
    names_jvmti_release(&names);
    return bci;
}
