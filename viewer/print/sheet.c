#include "print/sheet.h"

enum {
    FLUSH_BYTES = 256 << 10,
    COPY_BITS = 16,
    MOST_COPIED_BYTES = 16 << 20,
    MOST_EVENT_BYTES = 512 << 20,
};

struct copy {
    const struct constant *constant;
    uint32_t indent;
    uint32_t offset; /* in `copied` */
    uint32_t length;
};

void sheet_init(struct sheet *sheet, FILE *file)
{
    sheet->file = file;
    sheet->out = g_string_sized_new(FLUSH_BYTES);
    sheet->scratch = g_string_new(NULL);
    sheet->copies = g_new0(struct copy, 1 << COPY_BITS);
    sheet->copied = g_string_new(NULL);
}

void sheet_clear(struct sheet *sheet)
{
    g_string_free(sheet->out, true);
    g_string_free(sheet->scratch, true);
    g_free(sheet->copies);
    g_string_free(sheet->copied, true);
}

void sheet_flush(struct sheet *sheet)
{
    fwrite(sheet->out->str, 1, sheet->out->len, sheet->file);
    sheet->written_bytes += sheet->out->len;
    g_string_truncate(sheet->out, 0);
}

static uint64_t position(const struct sheet *sheet)
{
    return sheet->written_bytes + sheet->out->len;
}

void sheet_begin_event(struct sheet *sheet)
{
    if (sheet->out->len >= FLUSH_BYTES)
        sheet_flush(sheet);
    sheet->event_start = position(sheet);
}

void sheet_forget(struct sheet *sheet)
{
    if (sheet->copied->len > 0)
        memset(sheet->copies, 0, sizeof *sheet->copies << COPY_BITS);
    g_string_truncate(sheet->copied, 0);
}

bool sheet_has_room(struct sheet *sheet)
{
    if (sheet->out->len >= 4 * FLUSH_BYTES)
        sheet_flush(sheet);
    sheet->overflowed |= position(sheet) - sheet->event_start > MOST_EVENT_BYTES;
    return !sheet->overflowed;
}

void sheet_break(struct sheet *sheet)
{
    if (!sheet_has_room(sheet) || sheet->compact)
        return;
    static const char spaces[] = "                                ";
    sheet_put(sheet, "\n");
    size_t left = 2 * sheet->indent;
    for (; left > strlen(spaces); left -= strlen(spaces))
        sheet_put(sheet, spaces);
    sheet_add(sheet, spaces, left);
}

static bool is_on_path(const struct sheet *sheet, const struct constant *constant)
{
    for (uint32_t i = 0; i < sheet->depth; i++)
        if (sheet->path[i] == constant)
            return true;
    return false;
}

static void keep_copy(struct sheet *sheet, struct copy *copy, const struct value *value,
                      uint32_t indent, size_t length)
{
    if (sheet->copied->len + length >= MOST_COPIED_BYTES)
        sheet_forget(sheet);
    *copy = (struct copy){value->constant, indent, sheet->copied->len, length};
    g_string_append_len(sheet->copied, sheet->out->str + sheet->out->len - length, length);
}

bool sheet_nest(struct sheet *sheet, const struct value *value, sheet_painter *paint)
{
    const struct constant *constant = value->constant;
    uint32_t indent = sheet->compact ? 0 : sheet->indent;
    uint64_t hash = ((uintptr_t)constant + indent) * 0x9e3779b97f4a7c15;
    struct copy *copy = &sheet->copies[hash >> (64 - COPY_BITS)];
    sheet->overflowed |= sheet->depth == SHEET_MOST_DEPTH;
    if (sheet->overflowed)
        return false;
    if (constant && copy->constant == constant && copy->indent == indent) {
        sheet_add(sheet, sheet->copied->str + copy->offset, copy->length);
        return true;
    }
    if (constant && is_on_path(sheet, constant)) {
        sheet->cycles++;
        return false;
    }

    uint64_t start = position(sheet), cycles = sheet->cycles;
    sheet->path[sheet->depth++] = constant;
    paint(sheet, value);
    sheet->depth--;
    size_t length = position(sheet) - start;
    if (constant && cycles == sheet->cycles && length <= MIN(sheet->out->len, FLUSH_BYTES))
        keep_copy(sheet, copy, value, indent, length);
    return true;
}
