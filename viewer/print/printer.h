/* Prints raw events in the layouts of the JDK's `jfr print`, so that scripts for it work. */
#ifndef PRINT_PRINTER_H
#define PRINT_PRINTER_H

#include "reader/chunk.h"

#include <stdio.h>

enum print_style { PRINT_TEXT, PRINT_JSON, PRINT_JSONL };

struct printer;

struct printer *printer_new(FILE *file, enum print_style style, uint32_t stack_depth);

/* Whether an event is to be printed. */
typedef bool event_test(void *context, const struct event *event);

/* Prints the chunk's wanted events in the order in which they ended. `accepts` may be NULL.
 * Fails if the file cannot be written, or an event is too large. */
bool printer_print_chunk(struct printer *printer, struct chunk *chunk, event_test *accepts,
                         void *context, GError **error);

/* Completes the output. */
void printer_free(struct printer *printer);

#endif
