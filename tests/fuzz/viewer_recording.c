/* Opens any bytes as a recording, prints it, and asks it every view. */
#include "analysis/event_list.h"
#include "analysis/views.h"
#include "output/report.h"
#include "print/declarations.h"
#include "print/printer.h"

#include <sys/mman.h>
#include <unistd.h>

enum { STACK_DEPTH = 3, PAGE_ROWS = 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void print_events(struct recording *recording, enum print_style style, FILE *out)
{
    struct printer *printer = printer_new(out, style, STACK_DEPTH);
    bool printed = true;
    for (size_t i = 0; i < recording_chunk_count(recording) && printed; i++) {
        struct chunk *chunk = chunk_open(recording, i);
        chunk_want_all(chunk);
        printed = printer_print_chunk(printer, chunk, NULL, NULL, NULL);
        chunk_close(chunk);
    }
    printer_free(printer);

    const struct schema *schema = recording_chunk(recording, 0)->schema;
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < schema->type_count; i++)
        declaration_append(g_string_truncate(text, 0), schema, &schema->types[i]);
}

static void list_events(struct query query, const struct type *type)
{
    query.focus = focus_on_type(query.model, type->name);
    struct event_list *list = event_list_new(&query, 0);
    event_list_sort(list, 1, true, NULL);
    table_free(event_list_page(list, 0, PAGE_ROWS));
    event_list_free(list);
}

static void ask_views(struct recording *recording, size_t choice, FILE *out)
{
    struct query query = {model_new(recording, NULL), SELECTION_ALL};
    if (choice % 5 == 0)
        query.selection = (struct selection){1000000, 5000000000, "*a*", "e"};
    model_keep_all(query.model, NULL);
    for (const struct view *view = views; view->name; view++) {
        size_t groupings = view->groupings ? g_strv_length((char **)view->groupings) : 1;
        struct report *report = view->build(&query, choice % groupings);
        output_report(out, choice % 4, report, PAGE_ROWS);
        report_free(report);
    }
    size_t type_count = recording_event_type_count(recording);
    if (type_count > 0)
        list_events(query, recording_event_type(recording, choice % type_count));
    model_free(query.model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("recording", 0);
    FILE *out = fopen("/dev/null", "w");
    if (fd < 0 || !out || write(fd, data, size) != (ssize_t)size)
        abort();
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    struct recording *recording = recording_open((const char *[]){path, NULL}, false, NULL, NULL);
    if (recording) {
        /* This byte of the header is unused, so the fuzzer is free to vary it. */
        size_t choice = size + (size > 65 ? data[65] : 0);
        print_events(recording, choice % 3, out);
        ask_views(recording, choice, out);
        g_strfreev(recording_damage(recording));
    }
    recording_close(recording);
    fclose(out);
    close(fd);
    return 0;
}
