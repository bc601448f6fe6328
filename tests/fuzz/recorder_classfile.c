/* Edits any bytes as a class file, with every kind of edit at once. */
#include "classfile/class.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint16_t some_class, some_call;
static size_t edited_methods;

static bool begin(struct class_editor *editor, struct pool *pool, struct input class_name)
{
    some_class = pool_add_class(pool, input_of_text("java/lang/Thread"));
    some_call = pool_find_method(pool, "length", "()I");
    return true;
}

static bool plan(struct class_editor *editor, const struct method *method, struct method_edit *edit)
{
    snippet_local(&edit->prologue, OP_ALOAD, method->max_locals);
    snippet_constant(&edit->before_return, OP_INVOKESTATIC, some_class);
    snippet_plain(&edit->after_catch, OP_DUP);
    snippet_plain(&edit->before_call, OP_SWAP);
    edit->call_index = some_call;
    edit->local_class = method_calls_class(method, "java/lang/Integer") ? 0 : some_class;
    edit->guard_class = method_delegates(method) || method->access & ACCESS_STATIC ? some_class : 0;
    return true;
}

static void count(struct class_editor *editor, const struct method *method,
                  const struct layout *layout)
{
    edited_methods++;
}

static bool accept(struct class_editor *editor, struct pool *pool, struct input class_name)
{
    return true;
}

static bool change_nothing(struct class_editor *editor, const struct method *method,
                           struct method_edit *edit)
{
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct added_field fields[] = {{"added", "I"}, {0}};
    struct class_editor first = {begin, plan, count, fields},
                        second = {accept, change_nothing, count};
    struct output once = {0}, twice = {0};
    edited_methods = 0;
    if (class_edit((struct input){data, size}, &first, &once) != CLASS_EDITED)
        return 0;

    /* What the editor wrote must be well formed enough for it to edit again. */
    size_t edited_at_first = edited_methods;
    edited_methods = 0;
    if (class_edit((struct input){once.bytes, once.size}, &second, &twice) != CLASS_EDITED ||
        edited_methods < edited_at_first)
        abort();
    free(once.bytes);
    free(twice.bytes);
    return 0;
}
