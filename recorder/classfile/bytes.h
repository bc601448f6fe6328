/* Big-endian input and output whose failures stick, so that callers check once at the end. */
#ifndef CLASSFILE_BYTES_H
#define CLASSFILE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Borrowed bytes. Reading past the end gives zeros and sets `failed`. */
struct input {
    const uint8_t *at;
    size_t left;
    bool failed;
};

/* Takes the next `size` bytes as an input of their own. */
struct input input_take(struct input *input, size_t size);
uint32_t input_number(struct input *input, size_t size);
bool input_equals(struct input input, const char *text);
bool input_starts_with(struct input input, const char *prefix);
struct input input_of_text(const char *text);

/* Grows on the heap, and starts as all zeros. The owner frees `bytes`. */
struct output {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
};

void output_bytes(struct output *output, const void *bytes, size_t size);
void output_input(struct output *output, struct input input);

/* Fails if the number does not fit in `size` bytes. */
void output_number(struct output *output, size_t number, size_t size);

/* Overwrites the number that was written at `offset`. */
void output_patch(struct output *output, size_t offset, size_t number, size_t size);

#endif
