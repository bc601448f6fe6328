#include "hotspot/code.h"

#include "hotspot/metadata.h"
#include "hotspot/vm.h"

#include <string.h>

enum { MOST_HEAPS = 8, FREE_SEGMENT = 0xff };

struct code_ranges code_ranges;

static struct heap {
    uintptr_t low;
    const volatile uintptr_t *high; /* grows as the heap is committed */
    const uint8_t *segment_map;
    int segment_shift;
} heaps[MOST_HEAPS];
static int heap_count;

/* Where a field has alternatives, each JDK has one of them. */
static struct {
    intptr_t block_bytes, block_used, name, frame_words, frame_complete, code_begin, code_offset;
    intptr_t method, compile_id, level, entry, entry_offset, stub_offset, data_offset, original_pc;
    intptr_t pcs, pcs_end, scopes, scopes_begin, metadata, immutable_data, mutable_data,
        relocations;
    intptr_t deopt_begin[2], deopt_offset[2], mutable_bytes, upcall_data;
} at;

struct pc_description {
    int pc_offset, scope, objects, flags;
};

static bool find_fields(void)
{
    const char *blob = "CodeBlob CompiledMethod nmethod";
    bool old = vm_version == 8;
    at.block_bytes = vm_type_size("HeapBlock");
    bool found = vm_fields((const struct vm_wanted[]){
        {&at.block_used, "HeapBlock::Header", "_used"},
        {&at.name, blob, "_name"},
        {&at.frame_words, blob, "_frame_size"},
        {&at.frame_complete, blob, "_frame_complete_offset"},
        {&at.method, blob, "_method"},
        {&at.compile_id, blob, "_compile_id"},
        {&at.level, blob, "_comp_level"},
        {&at.stub_offset, blob, "_stub_offset"},
        {&at.data_offset, blob, "_data_offset"},
        {&at.original_pc, blob, "_orig_pc_offset"},
        {&at.pcs, blob, "_scopes_pcs_offset"},
        {&at.code_begin, blob, "_code_begin", .optional = true},
        {&at.code_offset, blob, "_code_offset", .optional = true},
        {&at.entry, blob, "_verified_entry_point", .optional = true},
        {&at.entry_offset, blob, "_verified_entry_offset", .optional = true},
        {&at.pcs_end, blob, "_dependencies_offset", .optional = true},
        {&at.scopes, blob, "_scopes_data_offset", .optional = true},
        {&at.scopes_begin, blob, "_scopes_data_begin", .optional = true},
        {&at.metadata, blob, "_metadata_offset", .optional = true},
        {&at.immutable_data, blob, "_immutable_data", .optional = true},
        {&at.mutable_data, blob, "_mutable_data", .optional = true},
        {&at.mutable_bytes, blob, "_mutable_data_size", .optional = true},
        {&at.relocations, blob, "_relocation_size", .optional = true},
        {&at.deopt_begin[0], blob, "_deopt_handler_begin", .optional = true},
        {&at.deopt_begin[1], blob, "_deopt_mh_handler_begin", .optional = true},
        {&at.deopt_offset[0], blob, old ? "_deoptimize_offset" : "_deopt_handler_offset", true},
        {&at.deopt_offset[1], blob, old ? "_deoptimize_mh_offset" : "_deopt_mh_handler_offset",
         true},
        {&at.upcall_data, "UpcallStub", "_frame_data_offset", .optional = true},
        {0},
    });
    if (at.immutable_data != VM_ABSENT)
        at.pcs_end = at.scopes;

    /* Two layouts are known: all in the code heap (8 to 22), and debug data apart (25). */
    bool together = at.immutable_data == VM_ABSENT && at.metadata != VM_ABSENT &&
                    at.entry != VM_ABSENT && at.pcs_end != VM_ABSENT;
    bool apart = at.immutable_data != VM_ABSENT && at.mutable_data != VM_ABSENT &&
                 at.entry_offset != VM_ABSENT && at.scopes != VM_ABSENT;
    return found && at.block_bytes > 0 && (together || apart);
}

static bool find_heaps(void)
{
    intptr_t only, list, length, data, memory, segment_map, shift, low, high;
    if (!vm_fields((const struct vm_wanted[]){
            {&only, "CodeCache", "_heap", .optional = true},
            {&list, "CodeCache", "_heaps", .optional = vm_version == 8},
            {&length, "GenericGrowableArray GrowableArrayBase", "_len"},
            {&data, "GrowableArray<int>", "_data"},
            {&memory, "CodeHeap", "_memory"},
            {&segment_map, "CodeHeap", "_segmap"},
            {&shift, "CodeHeap", "_log2_segment_size"},
            {&low, "VirtualSpace", "_low"},
            {&high, "VirtualSpace", "_high"},
            {0},
        }))
        return false;
    const uintptr_t *all = (uintptr_t *)only;
    int count = 1;
    if (list != VM_ABSENT) {
        all = VM_AT(uintptr_t *, VM_AT(uintptr_t, list) + data);
        count = VM_AT(int, VM_AT(uintptr_t, list) + length);
    }
    if (count > MOST_HEAPS)
        return false;
    for (int i = 0; i < count; i++)
        heaps[i] = (struct heap){
            VM_AT(uintptr_t, all[i] + memory + low), (uintptr_t *)(all[i] + memory + high),
            VM_AT(uint8_t *, all[i] + segment_map + low), VM_AT(int, all[i] + shift)};
    heap_count = count;
    return true;
}

bool code_open(void)
{
    intptr_t queue, buffer, limit, call_stub_return;
    if (!find_fields() || !find_heaps() ||
        !vm_fields((const struct vm_wanted[]){
            {&queue, "AbstractInterpreter", "_code"},
            {&buffer, "StubQueue", "_stub_buffer"},
            {&limit, "StubQueue", "_buffer_limit"},
            {&call_stub_return, "StubRoutines", "_call_stub_return_address"},
            {0},
        }))
        return false;
    code_ranges.interpreter_begin = VM_AT(uintptr_t, VM_AT(uintptr_t, queue) + buffer);
    code_ranges.interpreter_bytes = VM_AT(int, VM_AT(uintptr_t, queue) + limit);
    code_ranges.call_stub_return = VM_AT(uintptr_t, call_stub_return);
    return true;
}

static const struct heap *heap_of(uintptr_t pc)
{
    for (int i = 0; i < heap_count; i++)
        if (pc >= heaps[i].low && pc < *heaps[i].high)
            return &heaps[i];
    return NULL;
}

bool code_contains(uintptr_t pc)
{
    return heap_of(pc) != NULL;
}

static bool is_in_use(uintptr_t blob_address)
{
    return VM_AT(bool, blob_address - at.block_bytes + at.block_used);
}

static uintptr_t blob_address_of(uintptr_t pc)
{
    const struct heap *heap = heap_of(pc);
    if (!heap)
        return 0;
    uintptr_t segment = (pc - heap->low) >> heap->segment_shift;
    for (uint8_t hop; (hop = heap->segment_map[segment]); segment -= hop)
        if (hop == FREE_SEGMENT || hop > segment)
            return 0;
    uintptr_t address = heap->low + (segment << heap->segment_shift) + at.block_bytes;
    return is_in_use(address) ? address : 0;
}

static enum blob_kind kind_of(const char *name)
{
    if (name[0] != 'n')
        return BLOB_STUB;
    if (strcmp(name, "nmethod") == 0)
        return BLOB_JAVA;
    return strcmp(name, "native nmethod") == 0 ? BLOB_NATIVE_WRAPPER : BLOB_STUB;
}

static uintptr_t offset_from(uintptr_t base, uintptr_t blob_address, intptr_t field)
{
    return base + VM_AT(int, blob_address + field);
}

bool code_find(uintptr_t pc, struct blob *blob)
{
    uintptr_t address = blob_address_of(pc);
    if (!address)
        return false;
    *blob = (struct blob){.address = address, .name = VM_AT(const char *, address + at.name)};
    blob->kind = kind_of(blob->name);
    blob->code_begin = at.code_begin != VM_ABSENT ? VM_AT(uintptr_t, address + at.code_begin)
                                                  : offset_from(address, address, at.code_offset);
    /* 16 bits in JDK 25, and never more than that holds in the others. */
    int complete = VM_AT(int16_t, address + at.frame_complete);
    blob->frame_complete = complete < 0 ? 0 : blob->code_begin + complete;
    int words = VM_AT(int, address + at.frame_words);
    blob->frame_bytes = words > 0 ? words * sizeof(uintptr_t) : 0;
    if (blob->kind == BLOB_STUB)
        return true;

    blob->method = VM_AT(uintptr_t, address + at.method);
    blob->verified_entry = at.entry != VM_ABSENT
                               ? VM_AT(uintptr_t, address + at.entry)
                               : blob->code_begin + VM_AT(uint16_t, address + at.entry_offset);
    blob->stubs_begin = offset_from(address, address, at.stub_offset);
    blob->code_end = offset_from(address, address, at.data_offset);
    blob->compile_id = VM_AT(int, address + at.compile_id);
    blob->level = VM_AT(uint8_t, address + at.level);
    return true;
}

bool code_is_current(uintptr_t blob_address, int compile_id)
{
    /* A freed block keeps its bytes, and its far end can be handed out again. */
    return VM_AT(int, blob_address + at.compile_id) == compile_id && is_in_use(blob_address);
}

void code_prefetch(uintptr_t blob_address)
{
    __builtin_prefetch((const void *)(blob_address + at.compile_id));
    __builtin_prefetch((const void *)(blob_address - at.block_bytes));
}

static uintptr_t debug_data_of(const struct blob *blob)
{
    return at.immutable_data == VM_ABSENT ? blob->address
                                          : VM_AT(uintptr_t, blob->address + at.immutable_data);
}

/* The first description at or after `pc`, or NULL. */
static const struct pc_description *describe(const struct blob *blob, uintptr_t pc)
{
    uintptr_t data = debug_data_of(blob);
    const struct pc_description *first = (void *)offset_from(data, blob->address, at.pcs);
    const struct pc_description *end = (void *)offset_from(data, blob->address, at.pcs_end);
    intptr_t offset = (intptr_t)(pc - blob->code_begin);
    for (const struct pc_description *last = end; first < last;) {
        const struct pc_description *middle = first + (last - first) / 2;
        if (middle->pc_offset < offset)
            first = middle + 1;
        else
            last = middle;
    }
    return first < end ? first : NULL;
}

int code_scope_at(const struct blob *blob, uintptr_t pc)
{
    const struct pc_description *found = describe(blob, pc);
    return found && blob->code_begin + found->pc_offset == pc ? found->scope : 0;
}

int code_scope_near(const struct blob *blob, uintptr_t pc)
{
    const struct pc_description *found = describe(blob, pc);
    return found ? found->scope : 0;
}

static uintptr_t scopes_of(const struct blob *blob)
{
    return at.scopes_begin != VM_ABSENT
               ? VM_AT(uintptr_t, blob->address + at.scopes_begin)
               : offset_from(debug_data_of(blob), blob->address, at.scopes);
}

const uintptr_t *code_metadata(const struct blob *blob, size_t *count)
{
    uintptr_t address = blob->address, begin, end;
    if (at.mutable_data == VM_ABSENT) {
        begin = offset_from(address, address, at.metadata);
        end = scopes_of(blob);
    } else {
        uintptr_t data = VM_AT(uintptr_t, address + at.mutable_data);
        begin = offset_from(data, address, at.relocations);
        end = offset_from(data, address, at.mutable_bytes);
    }
    *count = (end - begin) / sizeof(uintptr_t);
    return (const uintptr_t *)begin;
}

struct scope code_scope(const struct blob *blob, int scope)
{
    size_t count;
    const uintptr_t *methods = code_metadata(blob, &count);
    const uint8_t *cursor = (const uint8_t *)scopes_of(blob) + scope;
    struct scope result;
    result.caller = (int)metadata_read_packed(&cursor);
    result.method = methods[metadata_read_packed(&cursor) - 1];
    result.bci = (int)metadata_read_packed(&cursor) - 1;
    return result;
}

uintptr_t code_upcall_anchor(const struct blob *blob, uintptr_t sp)
{
    if (at.upcall_data == VM_ABSENT || strncmp(blob->name, "upcall_stub", 11) != 0)
        return 0;
    return offset_from(sp, blob->address, at.upcall_data);
}

uintptr_t code_original_pc(const struct blob *blob, uintptr_t pc, uintptr_t sp)
{
    for (int i = 0; i < 2; i++) {
        uintptr_t handler = 0;
        if (at.deopt_begin[i] != VM_ABSENT)
            handler = VM_AT(uintptr_t, blob->address + at.deopt_begin[i]);
        else if (at.deopt_offset[i] != VM_ABSENT)
            handler = offset_from(blob->address, blob->address, at.deopt_offset[i]);
        if (pc == handler)
            return VM_AT(uintptr_t, offset_from(sp, blob->address, at.original_pc));
    }
    return pc;
}

bool code_is_cache_flush(uintptr_t pc)
{
    struct blob blob;
    return code_contains(pc) && code_find(pc, &blob) && blob.kind == BLOB_STUB &&
           strcmp(blob.name, "flush_icache_stub") == 0;
}
