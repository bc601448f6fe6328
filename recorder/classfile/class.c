#include "classfile/class.h"

#include <stdlib.h>

#define CLASS_MAGIC 0xcafebabe

/* Writes an edited Code attribute, after its name. */
static bool edit_code(struct class_editor *editor, struct method *method, struct input contents,
                      struct output *output)
{
    struct method_edit edit = {0};
    if (!method_read_code(method, contents)) {
        editor->refused_methods++;
        return false;
    }
    if (output->failed || !editor->plan(editor, method, &edit))
        return false;

    struct layout layout;
    size_t start = output->size;
    output_number(output, 0, 4);
    method_write_code(method, &edit, &layout, output);
    output_patch(output, start, output->size - start - 4, 4);
    bool done = !output->failed;
    if (!done) {
        output->failed = false;
        output->size = start;
        editor->refused_methods++;
    } else if (editor->edited) {
        editor->edited(editor, method, &layout);
    }
    layout_free(&layout);
    return done;
}

/* Copies a field, or a method if `editor` is given. */
static void copy_member(struct input *input, struct method member, struct class_editor *editor,
                        struct output *output)
{
    struct input head = input_take(input, 8);
    output_input(output, head);
    member.access = input_number(&head, 2);
    member.name = pool_text(member.pool, input_number(&head, 2));
    member.descriptor = pool_text(member.pool, input_number(&head, 2));
    for (size_t left = input_number(&head, 2); left > 0 && !input->failed; left--) {
        uint32_t name_index = input_number(input, 2);
        struct input contents = input_take(input, input_number(input, 4));
        output_number(output, name_index, 2);
        if (editor && input_equals(pool_text(member.pool, name_index), "Code") &&
            edit_code(editor, &member, contents, output))
            continue;
        output_number(output, contents.left, 4);
        output_input(output, contents);
    }
}

static void copy_fields(struct input *input, struct pool *pool, const struct added_field *added,
                        struct output *output)
{
    size_t count = input_number(input, 2), count_offset = output->size;
    output_number(output, 0, 2);
    for (size_t i = 0; i < count && !input->failed; i++)
        copy_member(input, (struct method){pool}, NULL, output);
    for (; added && added->name; added++, count++) {
        output_number(output, ACCESS_SYNTHETIC | ACCESS_TRANSIENT, 2);
        output_number(output, pool_add_text(pool, input_of_text(added->name)), 2);
        output_number(output, pool_add_text(pool, input_of_text(added->descriptor)), 2);
        output_number(output, 0, 2);
    }
    output_patch(output, count_offset, count, 2);
}

/* Everything after the constant pool, which can be written only once it has stopped growing. */
static enum class_outcome edit_body(struct input input, struct pool *pool,
                                    struct class_editor *editor, struct output *output)
{
    struct input head = input_take(&input, 8);
    output_input(output, head);
    input_take(&head, 2);
    uint16_t class_index = input_number(&head, 2);
    struct input name = pool_class_name(pool, class_index);
    if (name.failed)
        return CLASS_REFUSED;
    if (!editor->begin(editor, pool, name))
        return CLASS_LEFT_ALONE;

    input_take(&head, 2);
    output_input(output, input_take(&input, 2 * input_number(&head, 2))); /* interfaces */
    copy_fields(&input, pool, editor->added_fields, output);
    size_t count = input_number(&input, 2);
    output_number(output, count, 2);
    for (; count > 0 && !input.failed; count--)
        copy_member(&input, (struct method){pool, class_index}, editor, output);
    output_input(output, input);
    return CLASS_EDITED;
}

enum class_outcome class_edit(struct input input, struct class_editor *editor,
                              struct output *output)
{
    struct input head = input_take(&input, 8), magic = head;
    struct output body = {0};
    struct pool pool;
    enum class_outcome outcome = CLASS_REFUSED;
    editor->refused_methods = 0;
    if (pool_read(&pool, &input) && input_number(&magic, 4) == CLASS_MAGIC)
        outcome = edit_body(input, &pool, editor, &body);
    if (outcome == CLASS_EDITED) {
        output_input(output, head);
        pool_write(&pool, output);
        output_input(output, (struct input){body.bytes, body.size, body.failed});
    }
    if (output->failed) {
        free(output->bytes);
        *output = (struct output){0};
        outcome = CLASS_REFUSED;
    }
    free(body.bytes);
    pool_free(&pool);
    return outcome;
}
