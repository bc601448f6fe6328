#include "classfile/bytes.h"

#include <stdlib.h>
#include <string.h>

struct input input_take(struct input *input, size_t size)
{
    if (size > input->left) {
        *input = (struct input){.failed = true};
        return *input;
    }
    struct input taken = {input->at, size, input->failed};
    if (size)
        input->at += size;
    input->left -= size;
    return taken;
}

uint32_t input_number(struct input *input, size_t size)
{
    struct input taken = input_take(input, size);
    uint32_t number = 0;
    for (size_t i = 0; i < taken.left; i++)
        number = number << 8 | taken.at[i];
    return number;
}

bool input_equals(struct input input, const char *text)
{
    return input.left && input.left == strlen(text) && memcmp(input.at, text, input.left) == 0;
}

bool input_starts_with(struct input input, const char *prefix)
{
    return input_equals(input_take(&input, strlen(prefix)), prefix);
}

struct input input_of_text(const char *text)
{
    return (struct input){(const uint8_t *)text, strlen(text)};
}

void output_bytes(struct output *output, const void *bytes, size_t size)
{
    if (output->failed || size == 0)
        return;
    if (size > output->capacity - output->size) {
        size_t capacity = 2 * (output->size + size) + 1024;
        uint8_t *grown = realloc(output->bytes, capacity);
        if (!grown) {
            output->failed = true;
            return;
        }
        output->bytes = grown;
        output->capacity = capacity;
    }
    memcpy(output->bytes + output->size, bytes, size);
    output->size += size;
}

void output_input(struct output *output, struct input input)
{
    output->failed |= input.failed;
    output_bytes(output, input.at, input.left);
}

void output_number(struct output *output, size_t number, size_t size)
{
    output_bytes(output, (uint8_t[4]){0}, size);
    output_patch(output, output->size - size, number, size);
}

void output_patch(struct output *output, size_t offset, size_t number, size_t size)
{
    output->failed |= number >> (8 * size) != 0;
    for (; !output->failed && size > 0; number >>= 8)
        output->bytes[offset + --size] = (uint8_t)number;
}
