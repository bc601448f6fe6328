#include "reader/damage.h"

#include "reader/input/mapping.h"

#include <inttypes.h>

enum { MOST_NOTES = 50 };

struct note {
    const char *path;
    uint64_t offset;
    char *text;
};

static void clear_note(void *note)
{
    g_free(((struct note *)note)->text);
}

GArray *damage_new(void)
{
    GArray *notes = g_array_new(false, false, sizeof(struct note));
    g_array_set_clear_func(notes, clear_note);
    return notes;
}

/* One more than is shown is kept, to know that there are more. */
G_GNUC_PRINTF(4, 0)
static void add_note(GArray *notes, const char *path, uint64_t offset, const char *format,
                     va_list arguments)
{
    if (notes->len > MOST_NOTES)
        return;
    struct note note = {path, offset, g_strdup_vprintf(format, arguments)};
    for (guint i = 0; i < notes->len; i++) {
        const struct note *old = &g_array_index(notes, struct note, i);
        if (old->path == path && old->offset == offset && g_str_equal(old->text, note.text)) {
            clear_note(&note);
            return;
        }
    }
    g_array_append_val(notes, note);
}

void damage_note_file(struct input_file *file, uint64_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(file->damage, file->path, offset, format, arguments);
    va_end(arguments);
}

void damage_note_chunk(struct recording *recording, const struct stored_chunk *chunk,
                       uint64_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_mutex_lock(&recording->lock);
    add_note(recording->damage, chunk->file->path, chunk->info.file_offset + offset, format,
             arguments);
    g_mutex_unlock(&recording->lock);
    va_end(arguments);
}

static int compare_notes(const void *left, const void *right)
{
    const struct note *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

char **recording_damage(const struct recording *recording)
{
    g_autoptr(GArray) notes = g_array_new(false, false, sizeof(struct note));
    for (guint i = 0; i < recording->files->len; i++) {
        const struct input_file *file = recording->files->pdata[i];
        g_array_append_vals(notes, file->damage->data, file->damage->len);
    }
    GMutex *lock = (GMutex *)&recording->lock;
    g_mutex_lock(lock);
    g_array_append_vals(notes, recording->damage->data, recording->damage->len);
    g_mutex_unlock(lock);
    g_array_sort(notes, compare_notes);

    GPtrArray *lines = g_ptr_array_new();
    if (mapping_lost_pages() != recording->lost_pages)
        g_ptr_array_add(lines, g_strdup("an input shrank while it was being read"));
    for (guint i = 0; i < MIN(notes->len, MOST_NOTES); i++) {
        const struct note *note = &g_array_index(notes, struct note, i);
        g_ptr_array_add(lines, g_strdup_printf("%s: offset %" PRIu64 ": %s", note->path,
                                               note->offset, note->text));
    }
    if (notes->len > MOST_NOTES)
        g_ptr_array_add(lines, g_strdup("there is more damage, which is not listed"));
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, false);
}
