#include "print/printer.h"

#include "print/sheet.h"

#include <errno.h>

/* A chunk with more events is ordered in parts of this many. */
enum { MOST_SORTED = 1 << 21 };

struct printer {
    struct sheet sheet;
    enum print_style style;
    bool printed_any;
    GArray *entries;
};

struct entry {
    int64_t end; /* in ticks, which can be finer than nanoseconds */
    event_ref ref;
};

struct printer *printer_new(FILE *file, enum print_style style, uint32_t stack_depth)
{
    struct printer *printer = g_new0(struct printer, 1);
    sheet_init(&printer->sheet, file);
    printer->sheet.compact = style == PRINT_JSONL;
    printer->sheet.stack_depth = stack_depth;
    printer->style = style;
    printer->entries = g_array_new(false, false, sizeof(struct entry));
    if (style == PRINT_JSON)
        json_begin(&printer->sheet);
    return printer;
}

void printer_free(struct printer *printer)
{
    if (printer->style == PRINT_JSON)
        json_end(&printer->sheet);
    sheet_flush(&printer->sheet);
    sheet_clear(&printer->sheet);
    g_array_unref(printer->entries);
    g_free(printer);
}

static int64_t end_ticks(const struct event *event)
{
    const struct type *type = event->type;
    if (!type->start_time)
        return chunk_info(event->chunk)->clock.start_ticks;
    return (uint64_t)event_integer(event, type->start_time) + event_integer(event, type->duration);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->end > b->end) - (a->end < b->end);
}

static void print_event(struct printer *printer, const struct event *event)
{
    struct sheet *sheet = &printer->sheet;
    sheet_begin_event(sheet);
    if (printer->style == PRINT_JSON && printer->printed_any)
        sheet_put(sheet, ", ");
    (printer->style == PRINT_TEXT ? text_event : json_event)(sheet, event);
    if (printer->style == PRINT_JSONL)
        sheet_put(sheet, "\n");
    printer->printed_any = true;
}

static bool print_entries(struct printer *printer, struct chunk *chunk, GError **error)
{
    struct sheet *sheet = &printer->sheet;
    g_array_sort(printer->entries, compare_entries);
    for (guint i = 0; i < printer->entries->len && !ferror_unlocked(sheet->file); i++) {
        struct event event;
        if (!chunk_event_at(chunk, g_array_index(printer->entries, struct entry, i).ref, &event))
            continue;
        print_event(printer, &event);
        if (sheet->overflowed) {
            g_set_error(error, RECORDING_ERROR, 0,
                        "a %s event is over the limit of 512 MiB of text or 1,024 levels; "
                        "--events or --stack-depth can leave it out",
                        event.type->name);
            return false;
        }
    }
    sheet_flush(sheet);
    if (fflush(sheet->file) == 0 && !ferror(sheet->file))
        return true;
    g_set_error(error, RECORDING_ERROR, 0, "cannot write the output: %s", g_strerror(errno));
    return false;
}

bool printer_print_chunk(struct printer *printer, struct chunk *chunk, event_test *accepts,
                         void *context, GError **error)
{
    GArray *entries = printer->entries;
    sheet_forget(&printer->sheet);
    do {
        g_array_set_size(entries, 0);
        for (struct event event; entries->len < MOST_SORTED && chunk_next(chunk, &event);)
            if (!accepts || accepts(context, &event))
                g_array_append_val(entries, ((struct entry){end_ticks(&event), event.ref}));
        if (!print_entries(printer, chunk, error))
            return false;
    } while (entries->len == MOST_SORTED);
    return true;
}
