#include "classfile/stack_map.h"

#include <stdlib.h>

enum type_tag {
    TYPE_TOP,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG,
    TYPE_NULL,
    TYPE_UNINITIALIZED_THIS,
    TYPE_OBJECT,
    TYPE_UNINITIALIZED,
};

enum frame_kind {
    FRAME_SHORT_ONE_ITEM = 64,
    FRAME_RESERVED = 128,
    FRAME_ONE_ITEM = 247,
    FRAME_SAME = 251, /* the three below drop locals, and the three above add some */
    FRAME_FULL = 255,
};

/* Frames that were differences are written whole, so a crafted table could otherwise explode. */
enum { MAX_TABLE_BYTES = 16 << 20 };

struct type {
    uint8_t tag;
    uint16_t index;
    struct input name; /* of a parameter's class, which joins the pool only if a frame needs it */
};

struct rewriter {
    struct input input;
    struct output *output;
    const struct method *method;
    const struct method_edit *edit;
    const struct layout *layout;
    struct type *locals; /* of the latest frame, with room for max_locals */
    size_t local_count;
    int64_t written_bci;
};

static void add_local(struct rewriter *rewriter, struct type type)
{
    if (rewriter->local_count == rewriter->method->max_locals)
        rewriter->output->failed = true;
    else
        rewriter->locals[rewriter->local_count++] = type;
}

static struct type next_parameter(struct input *descriptor)
{
    struct input start = *descriptor;
    uint32_t letter, dimensions = 0;
    while ((letter = input_number(descriptor, 1)) == '[')
        dimensions++;
    while (letter == 'L' && !descriptor->failed && input_number(descriptor, 1) != ';')
        continue;
    struct input name = input_take(&start, start.left - descriptor->left);
    if (dimensions)
        return (struct type){TYPE_OBJECT, .name = name};
    if (letter == 'L' && !descriptor->failed)
        return (struct type){TYPE_OBJECT, .name = {name.at + 1, name.left - 2}};
    return (struct type){letter == 'J'   ? TYPE_LONG
                         : letter == 'D' ? TYPE_DOUBLE
                         : letter == 'F' ? TYPE_FLOAT
                                         : TYPE_INT};
}

static void add_parameters(struct rewriter *rewriter)
{
    const struct method *method = rewriter->method;
    struct input holder = pool_class_name(method->pool, method->class_index);
    if (input_equals(method->name, "<init>") && !input_equals(holder, "java/lang/Object"))
        add_local(rewriter, (struct type){TYPE_UNINITIALIZED_THIS});
    else if (!(method->access & ACCESS_STATIC))
        add_local(rewriter, (struct type){TYPE_OBJECT, method->class_index});

    struct input descriptor = method->descriptor;
    input_take(&descriptor, 1);
    while (descriptor.left && descriptor.at[0] != ')' && !rewriter->output->failed)
        add_local(rewriter, next_parameter(&descriptor));
}

static struct type read_type(struct rewriter *rewriter)
{
    struct type type = {input_number(&rewriter->input, 1)};
    if (type.tag >= TYPE_OBJECT)
        type.index = input_number(&rewriter->input, 2);
    if (type.tag == TYPE_UNINITIALIZED) {
        /* It names the `new` itself, not the code inserted before it. */
        uint32_t target = layout_target(rewriter->layout, type.index);
        if (target == NO_INSTRUCTION)
            rewriter->output->failed = true;
        else
            type.index = target + rewriter->layout->inserted[type.index];
    }
    rewriter->output->failed |= type.tag > TYPE_UNINITIALIZED || rewriter->input.failed;
    return type;
}

static void write_type(struct rewriter *rewriter, struct type type)
{
    output_number(rewriter->output, type.tag, 1);
    if (type.name.at)
        type.index = pool_add_class(rewriter->method->pool, type.name);
    if (type.tag >= TYPE_OBJECT)
        output_number(rewriter->output, type.index, 2);
}

static void write_head(struct rewriter *rewriter, enum frame_kind kind, uint32_t bci)
{
    output_number(rewriter->output, kind, 1);
    output_number(rewriter->output, bci - rewriter->written_bci - 1, 2);
    rewriter->written_bci = bci;
}

static void write_locals(struct rewriter *rewriter)
{
    size_t slots = 0, added = 0;
    for (size_t i = 0; i < rewriter->local_count; i++)
        slots +=
            1 + (rewriter->locals[i].tag == TYPE_LONG || rewriter->locals[i].tag == TYPE_DOUBLE);
    if (slots > rewriter->method->max_locals)
        rewriter->output->failed = true;
    else if (rewriter->edit->local_class)
        added = rewriter->method->max_locals - slots + 2;

    output_number(rewriter->output, rewriter->local_count + added, 2);
    for (size_t i = 0; i < rewriter->local_count; i++)
        write_type(rewriter, rewriter->locals[i]);
    for (; added > 2; added--)
        write_type(rewriter, (struct type){TYPE_TOP});
    if (added) {
        write_type(rewriter, (struct type){TYPE_OBJECT, rewriter->edit->local_class});
        write_type(rewriter, (struct type){TYPE_INT});
    }
}

/* Applies a frame's change to the locals, and returns how many stack items follow. */
static size_t read_locals(struct rewriter *rewriter, uint32_t kind)
{
    if (kind <= FRAME_ONE_ITEM)
        return kind >= FRAME_SHORT_ONE_ITEM;
    size_t dropped = kind < FRAME_SAME ? FRAME_SAME - kind : 0;
    size_t added = kind > FRAME_SAME ? kind - FRAME_SAME : 0;
    if (kind == FRAME_FULL) {
        dropped = rewriter->local_count;
        added = input_number(&rewriter->input, 2);
    }
    if (dropped > rewriter->local_count)
        rewriter->output->failed = true;
    else
        rewriter->local_count -= dropped;
    for (; added > 0 && !rewriter->output->failed; added--)
        add_local(rewriter, read_type(rewriter));
    return kind == FRAME_FULL ? input_number(&rewriter->input, 2) : 0;
}

static void rewrite_frame(struct rewriter *rewriter, int64_t *bci)
{
    uint32_t kind = input_number(&rewriter->input, 1);
    *bci += 1 + (kind < FRAME_RESERVED ? kind % FRAME_SHORT_ONE_ITEM
                                       : input_number(&rewriter->input, 2));
    uint32_t target = layout_target(rewriter->layout, *bci);
    rewriter->output->failed |= target == NO_INSTRUCTION || rewriter->input.failed ||
                                (kind >= FRAME_RESERVED && kind < FRAME_ONE_ITEM);

    size_t items = read_locals(rewriter, kind);
    /* The frame before the first is implied by the descriptor, so it lacks the added locals. */
    bool is_first = rewriter->written_bci < 0;
    if ((kind <= FRAME_ONE_ITEM || kind == FRAME_SAME) &&
        !(is_first && rewriter->edit->local_class)) {
        write_head(rewriter, items ? FRAME_ONE_ITEM : FRAME_SAME, target);
    } else {
        write_head(rewriter, FRAME_FULL, target);
        write_locals(rewriter);
        output_number(rewriter->output, items, 2);
    }
    for (; items > 0 && !rewriter->output->failed; items--)
        write_type(rewriter, read_type(rewriter));
}

void stack_map_write(struct input frames, const struct method *method,
                     const struct method_edit *edit, const struct layout *layout,
                     struct output *output)
{
    struct type *locals = malloc((method->max_locals + 1) * sizeof *locals);
    if (!locals) {
        output->failed = true;
        return;
    }
    struct rewriter rewriter = {frames, output, method, edit, layout, locals, .written_bci = -1};
    add_parameters(&rewriter);

    size_t count = input_number(&rewriter.input, 2), start = output->size;
    output_number(output, count + (edit->guard_class != 0), 2);
    for (int64_t bci = -1; count > 0 && !output->failed; count--) {
        rewrite_frame(&rewriter, &bci);
        output->failed |= output->size - start > MAX_TABLE_BYTES;
    }
    if (edit->guard_class) {
        write_head(&rewriter, FRAME_FULL, layout->size - 1);
        output_number(output, 0, 2);
        output_number(output, 1, 2);
        write_type(&rewriter, (struct type){TYPE_OBJECT, edit->guard_class});
    }
    output->failed |= rewriter.input.failed || rewriter.input.left;
    free(locals);
}
