#include "classfile/method.h"

#include "classfile/stack_map.h"

#include <stdlib.h>

enum { HANDLER_BYTES = 8 };
enum { MARK_AFTER_CATCH = 1, MARK_CATCHES_ITSELF = 2 };

struct handler {
    uint32_t start, end, entry, type;
};

static struct handler next_handler(struct input *handlers)
{
    struct handler handler;
    handler.start = input_number(handlers, 2);
    handler.end = input_number(handlers, 2);
    handler.entry = input_number(handlers, 2);
    handler.type = input_number(handlers, 2);
    return handler;
}

bool method_read_code(struct method *method, struct input contents)
{
    method->max_stack = input_number(&contents, 2);
    method->max_locals = input_number(&contents, 2);
    method->code = input_take(&contents, input_number(&contents, 4));
    method->handlers = input_take(&contents, HANDLER_BYTES * input_number(&contents, 2));
    method->attributes = contents;
    return !contents.failed && method->code.left > 0 && method->code.left <= UINT16_MAX;
}

bool method_delegates(const struct method *method)
{
    struct input own = pool_class_name(method->pool, method->class_index);
    int unpaired = 0;
    for (size_t bci = 0, length; (length = bytecode_length(method->code, bci)); bci += length) {
        uint16_t index = bytecode_operand(method->code, bci);
        if (method->code.at[bci] == OP_NEW) {
            unpaired -= pool_class_name(method->pool, index).at == own.at;
        } else if (method->code.at[bci] == OP_INVOKESPECIAL) {
            struct member callee = pool_method(method->pool, index);
            unpaired += callee.holder.at == own.at && input_equals(callee.name, "<init>");
        }
    }
    return unpaired > 0;
}

bool method_calls_class(const struct method *method, const char *holder)
{
    for (size_t bci = 0, length; (length = bytecode_length(method->code, bci)); bci += length)
        if (method->code.at[bci] == OP_INVOKESTATIC &&
            input_equals(pool_method(method->pool, bytecode_operand(method->code, bci)).holder,
                         holder))
            return true;
    return false;
}

/* Switches are aligned to four bytes, so their padding stays as it is. */
static size_t padded_size(const struct snippet *snippet)
{
    return (snippet->size + 3U) & ~3U;
}

static void write_snippet(const struct snippet *snippet, struct output *output)
{
    output_bytes(output, snippet->bytes, padded_size(snippet));
}

static bool is_return(uint8_t opcode)
{
    return opcode >= OP_IRETURN && opcode <= OP_RETURN;
}

/* javac's handlers often cover their own first instruction, which stores the exception. Code that
 * can throw must stay out of such a range, or it could loop for ever. */
static void mark_catches(const struct method *method, uint8_t *marks)
{
    for (struct input handlers = method->handlers; handlers.left;) {
        struct handler handler = next_handler(&handlers);
        size_t bci = handler.entry;
        if (bci >= method->code.left)
            continue;
        uint8_t opcode = method->code.at[bci];
        if (opcode == OP_ASTORE || (opcode >= OP_ASTORE_0 && opcode <= OP_ASTORE_3))
            bci += bytecode_length(method->code, bci);
        marks[bci] |= MARK_AFTER_CATCH;
        if (bci >= handler.start && bci < handler.end)
            marks[bci] |= MARK_CATCHES_ITSELF;
    }
}

static const struct snippet *snippet_before(const struct method *method,
                                            const struct method_edit *edit, size_t bci,
                                            bool after_catch)
{
    static const struct snippet nothing;
    uint8_t opcode = method->code.at[bci];
    if (is_return(opcode))
        return &edit->before_return;
    if (opcode == OP_INVOKEVIRTUAL && edit->call_index &&
        bytecode_operand(method->code, bci) == edit->call_index)
        return &edit->before_call;
    return after_catch ? &edit->after_catch : &nothing;
}

static bool lay_out(const struct method *method, const struct method_edit *edit,
                    struct layout *layout)
{
    size_t size = method->code.left;
    *layout = (struct layout){.original_size = size,
                              .target = malloc((size + 1) * sizeof *layout->target),
                              .inserted = calloc(size + 1, 1)};
    if (!layout->target || !layout->inserted)
        return false;
    for (size_t bci = 0; bci < size; bci++)
        layout->target[bci] = NO_INSTRUCTION;

    /* Each mark is read just before the size takes its place. */
    mark_catches(method, layout->inserted);
    size_t shift = padded_size(&edit->prologue);
    for (size_t bci = 0, length; bci < size; bci += length) {
        length = bytecode_length(method->code, bci);
        if (length == 0)
            return false;
        bool after_catch = layout->inserted[bci] == MARK_AFTER_CATCH;
        layout->target[bci] = bci + shift;
        layout->inserted[bci] = padded_size(snippet_before(method, edit, bci, after_catch));
        shift += layout->inserted[bci];
    }
    layout->target[size] = size + shift;
    layout->inserted[size] = 0;
    layout->size = size + shift + (edit->guard_class != 0);
    return layout->size <= UINT16_MAX;
}

static void move_jump(const struct layout *layout, size_t bci, struct input *operands, size_t size,
                      struct output *output)
{
    uint32_t bits = input_number(operands, size);
    uint32_t target =
        layout_target(layout, (int64_t)bci + (size == 2 ? (int16_t)bits : (int32_t)bits));
    int64_t distance = (int64_t)target - layout->target[bci] - layout->inserted[bci];
    output->failed |= target == NO_INSTRUCTION || (size == 2 && distance != (int16_t)distance);
    output_number(output, size == 2 ? (uint16_t)distance : (uint32_t)distance, size);
}

static void write_instruction(const struct layout *layout, size_t bci, struct input instruction,
                              struct output *output)
{
    uint8_t opcode = instruction.at[0];
    if ((opcode >= OP_IFEQ && opcode <= OP_JSR) || opcode >= OP_IFNULL) {
        output_input(output, input_take(&instruction, 1));
        move_jump(layout, bci, &instruction, instruction.left, output);
    } else if (opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH) {
        output_input(output, input_take(&instruction, 4 - bci % 4));
        move_jump(layout, bci, &instruction, 4, output);
        output_input(output, input_take(&instruction, opcode == OP_TABLESWITCH ? 8 : 4));
        while (instruction.left) {
            output_input(output, input_take(&instruction, opcode == OP_LOOKUPSWITCH ? 4 : 0));
            move_jump(layout, bci, &instruction, 4, output);
        }
    } else {
        output_input(output, instruction);
    }
}

static void write_instructions(const struct method *method, const struct method_edit *edit,
                               const struct layout *layout, struct output *output)
{
    output_number(output, layout->size, 4);
    write_snippet(&edit->prologue, output);
    for (struct input code = method->code; code.left;) {
        size_t bci = method->code.left - code.left;
        if (layout->inserted[bci])
            write_snippet(snippet_before(method, edit, bci, true), output);
        write_instruction(layout, bci, input_take(&code, bytecode_length(method->code, bci)),
                          output);
    }
    if (edit->guard_class)
        output_number(output, OP_RETURN, 1);
}

static void write_handler(struct handler handler, struct output *output)
{
    output_number(output, handler.start, 2);
    output_number(output, handler.end, 2);
    output_number(output, handler.entry, 2);
    output_number(output, handler.type, 2);
}

static void write_handlers(const struct method *method, const struct method_edit *edit,
                           const struct layout *layout, struct output *output)
{
    size_t start = output->size;
    output_number(output, 0, 2);
    /* The first handler that matches wins, so the guards come first. */
    for (size_t bci = 0; edit->guard_class && bci < method->code.left; bci++) {
        uint32_t target = layout->target[bci];
        if (target != NO_INSTRUCTION && is_return(method->code.at[bci]))
            write_handler((struct handler){target, target + layout->inserted[bci], layout->size - 1,
                                           edit->guard_class},
                          output);
    }
    for (struct input handlers = method->handlers; handlers.left;) {
        struct handler old = next_handler(&handlers);
        write_handler((struct handler){layout_target(layout, old.start),
                                       layout_target(layout, old.end),
                                       layout_target(layout, old.entry), old.type},
                      output);
    }
    output_patch(output, start, (output->size - start) / HANDLER_BYTES, 2);
}

/* The prologue belongs to the first line and sees the parameters. The JVM lets these tables point
 * into the middle of an instruction, and obfuscators do. */
static size_t move_debug_index(const struct layout *layout, size_t bci)
{
    size_t start = bci;
    while (start <= layout->original_size && layout->target[start] == NO_INSTRUCTION)
        start--;
    return bci == 0 ? 0 : layout_target(layout, start) + (bci - start);
}

static void write_debug_table(struct input table, bool has_ranges, const struct layout *layout,
                              struct output *output)
{
    output_input(output, input_take(&table, 2));
    while (table.left) {
        size_t start = input_number(&table, 2), moved = move_debug_index(layout, start);
        output_number(output, moved, 2);
        if (has_ranges)
            output_number(output, move_debug_index(layout, start + input_number(&table, 2)) - moved,
                          2);
        output_input(output, input_take(&table, has_ranges ? 6 : 2));
    }
}

static size_t begin_attribute(uint16_t name_index, struct output *output)
{
    output_number(output, name_index, 2);
    output_number(output, 0, 4);
    return output->size;
}

static void end_attribute(size_t start, struct output *output)
{
    output_patch(output, start - 4, output->size - start, 4);
}

/* Other attributes are dropped: they may hold indexes, and the JVM ignores them. */
static void write_attributes(const struct method *method, const struct method_edit *edit,
                             const struct layout *layout, struct output *output)
{
    struct input attributes = method->attributes, frames = {(const uint8_t[2]){0}, 2};
    size_t count_offset = output->size, count = 0;
    uint16_t frames_name = 0;
    output_number(output, 0, 2);
    for (size_t left = input_number(&attributes, 2); left > 0 && !attributes.failed; left--) {
        uint16_t name_index = input_number(&attributes, 2);
        struct input name = pool_text(method->pool, name_index);
        struct input contents = input_take(&attributes, input_number(&attributes, 4));
        bool has_ranges = input_equals(name, "LocalVariableTable") ||
                          input_equals(name, "LocalVariableTypeTable");
        if (has_ranges || input_equals(name, "LineNumberTable")) {
            size_t start = begin_attribute(name_index, output);
            write_debug_table(contents, has_ranges, layout, output);
            end_attribute(start, output);
            count++;
        } else if (input_equals(name, "StackMapTable")) {
            frames = contents;
            frames_name = name_index;
        }
    }
    if (edit->guard_class && !frames_name)
        frames_name = pool_add_text(method->pool, input_of_text("StackMapTable"));
    if (frames_name) {
        size_t start = begin_attribute(frames_name, output);
        stack_map_write(frames, method, edit, layout, output);
        end_attribute(start, output);
        count++;
    }
    output->failed |= attributes.failed;
    output_patch(output, count_offset, count, 2);
}

void method_write_code(const struct method *method, const struct method_edit *edit,
                       struct layout *layout, struct output *output)
{
    if (!lay_out(method, edit, layout)) {
        output->failed = true;
        return;
    }
    output_number(output, method->max_stack + edit->added_stack, 2);
    output_number(output, method->max_locals + (edit->local_class ? 2 : 0), 2);
    write_instructions(method, edit, layout, output);
    write_handlers(method, edit, layout, output);
    write_attributes(method, edit, layout, output);
}

void layout_free(struct layout *layout)
{
    free(layout->target);
    free(layout->inserted);
}
