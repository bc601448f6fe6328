#include "hotspot/frame_rules.h"

#include "hotspot/elf/dwarf.h"
#include "hotspot/x86_64/dwarf_registers.h"
#include "hotspot/x86_64/frame.h"
#include "hotspot/x86_64/prologue.h"

#include <elf.h>

const uint16_t frame_rules_elf_machine = EM_X86_64;

/* A register's place is given in words below the caller's sp, which is this far above rbp. */
enum { LINKAGE_WORDS = 2 };

struct rules {
    struct emitter *out;
    const uint8_t *location;
    struct frame_shape shape;
};

static const struct frame_shape frameless = {WORD, false}, linkage = {LINKAGE_WORDS * WORD, true};

void frame_rules_common(struct emitter *out)
{
    emit_unsigned(out, 1);
    emit_signed(out, -WORD);
    EMIT(out, DWARF_RIP, DW_CFA_def_cfa, DWARF_RSP, WORD, DW_CFA_offset | DWARF_RIP, 1);
}

static void advance(struct rules *rules, const uint8_t *pc)
{
    size_t delta = pc - rules->location;
    EMIT(rules->out,
         delta <= DW_CFA_operand_mask ? DW_CFA_advance_loc | delta : DW_CFA_advance_loc4);
    if (delta > DW_CFA_operand_mask)
        emit_fixed(rules->out, delta, 4);
    rules->location = pc;
}

static void shape_from(struct rules *rules, const uint8_t *pc, struct frame_shape shape)
{
    if (shape.bytes == rules->shape.bytes && shape.saved_fp == rules->shape.saved_fp)
        return;
    advance(rules, pc);
    EMIT(rules->out, DW_CFA_def_cfa_offset);
    emit_unsigned(rules->out, shape.bytes);
    if (shape.saved_fp)
        EMIT(rules->out, DW_CFA_offset | DWARF_RBP, LINKAGE_WORDS);
    else
        EMIT(rules->out, DW_CFA_restore | DWARF_RBP);
    rules->shape = shape;
}

static void follow_frame_pointer(struct emitter *out)
{
    EMIT(out, DW_CFA_def_cfa, DWARF_RBP, LINKAGE_WORDS * WORD);
    EMIT(out, DW_CFA_offset | DWARF_RBP, LINKAGE_WORDS);
}

static void load_slot(struct emitter *out, int slot)
{
    EMIT(out, DW_OP_breg0 + DWARF_RBP);
    emit_signed(out, slot * WORD);
    EMIT(out, DW_OP_deref);
}

void frame_rules_interpreted_method(struct emitter *out)
{
    load_slot(out, SLOT_METHOD);
}

static void describe_interpreter(struct emitter *out)
{
    follow_frame_pointer(out);
    EMIT(out, DW_CFA_val_expression, DWARF_RSP);
    struct emitted_length length = emit_length_begin(out, 1);
    load_slot(out, SLOT_CALLER_SP);
    emit_length_end(out, length);
}

/* Java code keeps none of C's registers, so the call stub saves them beneath the wrapper. */
static void describe_call_stub(struct emitter *out)
{
    enum { RBX_WORDS = LINKAGE_WORDS - SLOT_CALL_WRAPPER + 1 };
    follow_frame_pointer(out);
    EMIT(out, DW_CFA_offset | DWARF_RBX, RBX_WORDS);
    for (int number = DWARF_R12; number <= DWARF_R15; number++)
        EMIT(out, DW_CFA_offset | number, RBX_WORDS + 1 + number - DWARF_R12);
}

/* Whether the instruction before `pc` is the `add rsp, n` that frees the frame. */
static bool follows_release(const uint8_t *pc, size_t frame_bytes)
{
    uint32_t bytes = frame_bytes - linkage.bytes;
    return (starts(pc - 4, "\x48\x83\xc4") && pc[-1] == bytes) ||
           (starts(pc - 7, "\x48\x81\xc4") && memcmp(pc - 4, &bytes, sizeof bytes) == 0);
}

static void describe_method(struct rules *rules, const struct blob *blob)
{
    const struct frame_shape whole = {blob->frame_bytes, true};
    const uint8_t *pc = (const uint8_t *)blob->verified_entry;
    const uint8_t *end = (const uint8_t *)blob->stubs_begin;
    for (; pc < (const uint8_t *)blob->frame_complete; pc++)
        shape_from(rules, pc, prologue_shape(blob, pc));
    shape_from(rules, pc, whole);

    for (; pc < end && (pc = memchr(pc, POP_RBP, end - pc)); pc++) {
        const uint8_t *ret = follows_release(pc, whole.bytes) ? epilogue_return(pc + 1) : NULL;
        if (ret) {
            shape_from(rules, pc, linkage);
            shape_from(rules, pc + 1, frameless);
            shape_from(rules, ret + 1, whole);
            pc = ret;
        }
    }
}

void frame_rules_for(struct emitter *out, const struct blob *blob, uintptr_t begin, uintptr_t end)
{
    struct rules rules = {out, (const uint8_t *)begin, frameless};
    if (code_is_interpreter(begin)) {
        describe_interpreter(out);
    } else if (begin < code_ranges.call_stub_return && code_ranges.call_stub_return < end) {
        describe_call_stub(out);
    } else if (blob->frame_bytes && blob->kind != BLOB_STUB) {
        describe_method(&rules, blob);
    } else if (blob->frame_bytes) {
        /* It is nearly always seen at its call into the JVM. */
        shape_from(&rules, rules.location + 1, (struct frame_shape){blob->frame_bytes, true});
    } else if (starts(rules.location, ENTER)) {
        shape_from(&rules, rules.location + 1, linkage);
        advance(&rules, (const uint8_t *)begin + strlen(ENTER));
        follow_frame_pointer(out);
    }
}
