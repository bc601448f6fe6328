#include "hotspot/elf/cfi.h"

#include "hotspot/elf/dwarf.h"

/* Compilers remember one state at a time, and their expressions hold three values. */
enum { REMEMBERED_MAX = 4, OPERANDS_MAX = 8 };

enum rule_kind {
    RULE_SAME,
    RULE_UNDEFINED,
    RULE_UNSUPPORTED,
    RULE_AT_OFFSET,     /* saved at the CFA plus `operand` */
    RULE_AT_EXPRESSION, /* saved where the expression at `operand` says */
    RULE_REGISTER,      /* register `detail` plus `operand` */
    RULE_EXPRESSION,    /* the value of the expression at `operand` */
};

struct rule {
    enum rule_kind kind;
    uint32_t detail; /* a register's number, or an expression's length */
    uint64_t operand;
};

/* The CFA, or canonical frame address, is the caller's stack pointer. */
struct row {
    struct rule cfa, fp, return_address;
};

struct machine {
    const struct fde *fde;
    const struct cfi_registers *numbers;
    uintptr_t location;
    struct row row, initial, remembered[REMEMBERED_MAX];
    size_t remembered_count;

    struct frame_pointers frame;
    uintptr_t low, high;
    bool failed;
};

static void set_rule(struct machine *machine, uint64_t number, struct rule rule)
{
    if (number == machine->numbers->fp)
        machine->row.fp = rule;
    else if (number == machine->fde->return_register)
        machine->row.return_address = rule;
}

static void set_offset(struct machine *machine, uint64_t number, uint64_t factored)
{
    set_rule(machine, number,
             (struct rule){RULE_AT_OFFSET, 0, factored * machine->fde->data_factor});
}

static void restore_rule(struct machine *machine, uint64_t number)
{
    bool is_fp = number == machine->numbers->fp;
    set_rule(machine, number, is_fp ? machine->initial.fp : machine->initial.return_address);
}

static struct rule expression_rule(enum rule_kind kind, struct dwarf_cursor *program)
{
    struct dwarf_cursor block = dwarf_block(program);
    return (struct rule){kind, block.end - block.at, block.at};
}

/* An instruction whose first operand is the register that it describes. */
static void describe_register(struct machine *machine, unsigned opcode,
                              struct dwarf_cursor *program)
{
    uint64_t number = dwarf_unsigned(program);
    switch (opcode) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        set_offset(machine, number, dwarf_leb128(program, opcode == DW_CFA_offset_extended_sf));
        break;
    case DW_CFA_restore_extended:
        restore_rule(machine, number);
        break;
    case DW_CFA_undefined:
        set_rule(machine, number, (struct rule){RULE_UNDEFINED});
        break;
    case DW_CFA_same_value:
        set_rule(machine, number, (struct rule){RULE_SAME});
        break;
    case DW_CFA_register:
        set_rule(machine, number, (struct rule){RULE_REGISTER, dwarf_unsigned(program)});
        break;
    case DW_CFA_expression:
        set_rule(machine, number, expression_rule(RULE_AT_EXPRESSION, program));
        break;
    case DW_CFA_val_expression:
        set_rule(machine, number, expression_rule(RULE_EXPRESSION, program));
        break;
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
        dwarf_unsigned(program);
        set_rule(machine, number, (struct rule){RULE_UNSUPPORTED});
        break;
    default:
        machine->failed = true;
    }
}

static void execute(struct machine *machine, struct dwarf_cursor *program)
{
    const struct fde *fde = machine->fde;
    struct rule *cfa = &machine->row.cfa;
    unsigned opcode = dwarf_fixed(program, 1), operand = opcode & DW_CFA_operand_mask;
    switch (opcode > DW_CFA_operand_mask ? opcode - operand : opcode) {
    case DW_CFA_nop:
        break;
    case DW_CFA_advance_loc:
        machine->location += operand * fde->code_factor;
        break;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        machine->location +=
            dwarf_fixed(program, 1U << (opcode - DW_CFA_advance_loc1)) * fde->code_factor;
        break;
    case DW_CFA_offset:
        set_offset(machine, operand, dwarf_unsigned(program));
        break;
    case DW_CFA_restore:
        restore_rule(machine, operand);
        break;
    case DW_CFA_remember_state:
        machine->failed = machine->remembered_count == REMEMBERED_MAX;
        if (!machine->failed)
            machine->remembered[machine->remembered_count++] = machine->row;
        break;
    case DW_CFA_restore_state:
        machine->failed = machine->remembered_count == 0;
        if (!machine->failed)
            machine->row = machine->remembered[--machine->remembered_count];
        break;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_sf:
    case DW_CFA_def_cfa_register:
        if (cfa->kind != RULE_REGISTER)
            *cfa = (struct rule){RULE_REGISTER};
        cfa->detail = dwarf_unsigned(program);
        if (opcode == DW_CFA_def_cfa)
            cfa->operand = dwarf_unsigned(program);
        else if (opcode == DW_CFA_def_cfa_sf)
            cfa->operand = dwarf_signed(program) * fde->data_factor;
        break;
    case DW_CFA_def_cfa_offset:
    case DW_CFA_def_cfa_offset_sf:
        if (cfa->kind != RULE_REGISTER)
            cfa->kind = RULE_UNSUPPORTED;
        cfa->operand = opcode == DW_CFA_def_cfa_offset ? dwarf_unsigned(program)
                                                       : dwarf_signed(program) * fde->data_factor;
        break;
    case DW_CFA_def_cfa_expression:
        *cfa = expression_rule(RULE_EXPRESSION, program);
        break;
    case DW_CFA_GNU_args_size:
        dwarf_unsigned(program);
        break;
    default:
        describe_register(machine, opcode, program);
    }
}

static void run(struct machine *machine, struct dwarf_cursor program, uintptr_t location)
{
    while (dwarf_more(&program) && machine->location <= location && !machine->failed)
        execute(machine, &program);
    machine->failed |= program.failed;
}

static uintptr_t fail(struct machine *machine)
{
    machine->failed = true;
    return 0;
}

static uintptr_t load(struct machine *machine, uintptr_t address)
{
    if (!address || address < machine->low || address >= machine->high ||
        machine->high - address < sizeof address || address % sizeof address)
        return fail(machine);
    return *(const uintptr_t *)address;
}

static uintptr_t register_value(struct machine *machine, unsigned number)
{
    if (number == machine->numbers->sp)
        return machine->frame.sp;
    if (number == machine->numbers->fp)
        return machine->frame.fp;
    return number == machine->numbers->pc ? machine->frame.pc : fail(machine);
}

static uintptr_t combine(struct machine *machine, unsigned opcode, uintptr_t left, uintptr_t right)
{
    switch (opcode) {
    case DW_OP_and:
        return left & right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_plus:
        return left + right;
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_ge:
        return (intptr_t)left >= (intptr_t)right;
    case DW_OP_drop:
        return left;
    default:
        return fail(machine);
    }
}

/* Knows the operations used for the PLT, for signal frames and for realigned stacks. */
static uintptr_t evaluate(struct machine *machine, struct rule rule, uintptr_t cfa)
{
    struct dwarf_cursor code = {rule.operand, rule.operand + rule.detail};
    uintptr_t operands[OPERANDS_MAX] = {cfa}, *top = operands;
    while (dwarf_more(&code) && !machine->failed) {
        unsigned opcode = dwarf_fixed(&code, 1);
        if (top == &operands[OPERANDS_MAX - 1])
            return fail(machine);
        if (opcode >= DW_OP_lit0 && opcode <= DW_OP_lit31) {
            *++top = opcode - DW_OP_lit0;
        } else if (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31) {
            *++top = register_value(machine, opcode - DW_OP_breg0) + dwarf_signed(&code);
        } else if (opcode == DW_OP_const4s) {
            *++top = (int32_t)dwarf_fixed(&code, 4);
        } else if (opcode == DW_OP_deref) {
            *top = load(machine, *top);
        } else if (opcode == DW_OP_plus_uconst) {
            *top += dwarf_unsigned(&code);
        } else if (top > operands) {
            top--;
            *top = combine(machine, opcode, top[0], top[1]);
        } else {
            return fail(machine);
        }
    }
    return code.failed ? fail(machine) : *top;
}

static uintptr_t apply(struct machine *machine, struct rule rule, uintptr_t cfa)
{
    switch (rule.kind) {
    case RULE_AT_OFFSET:
        return load(machine, cfa + rule.operand);
    case RULE_AT_EXPRESSION:
        return load(machine, evaluate(machine, rule, cfa));
    case RULE_REGISTER:
        return register_value(machine, rule.detail) + rule.operand;
    case RULE_EXPRESSION:
        return evaluate(machine, rule, cfa);
    default:
        return fail(machine);
    }
}

enum unwind_result cfi_step(const struct fde *fde, uintptr_t location,
                            const struct cfi_registers *numbers, struct frame_pointers *frame,
                            uintptr_t low, uintptr_t high)
{
    struct machine machine = {
        .fde = fde,
        .numbers = numbers,
        .location = fde->begin,
        .frame = *frame,
        .low = low,
        .high = high,
    };
    run(&machine, fde->initial_program, location);
    machine.initial = machine.row;
    run(&machine, fde->program, location);
    const struct row *row = &machine.row;
    if (machine.failed)
        return UNWIND_LOST;
    if (row->return_address.kind == RULE_UNDEFINED)
        return UNWIND_THREAD_START;

    struct frame_pointers caller = {.sp = apply(&machine, row->cfa, 0), .fp = frame->fp};
    caller.pc = apply(&machine, row->return_address, caller.sp);
    if (row->fp.kind != RULE_SAME)
        caller.fp = apply(&machine, row->fp, caller.sp);
    /* A rising stack pointer ends every walk. */
    if (machine.failed || caller.sp <= frame->sp || caller.sp > high)
        return UNWIND_LOST;
    *frame = caller;
    return fde->is_signal_frame ? UNWIND_INTERRUPTED : UNWIND_CALLER;
}
