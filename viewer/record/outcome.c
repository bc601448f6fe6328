#include "record/outcome.h"

#include "analysis/views.h"
#include "reader/safe_text.h"
#include "reader/symbols.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean outcome_is_live(int fd)
{
    if (flock(fd, LOCK_SH | LOCK_NB) != 0)
        return TRUE;
    flock(fd, LOCK_UN);
    return FALSE;
}

void outcome_file(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    g_autofree char *here = g_get_current_dir();
    size_t length = strlen(here);
    gboolean is_below = g_str_has_prefix(path, here) && path[length] == '/';
    g_autofree char *name = safe_text(is_below ? path + length + 1 : path);
    g_autofree char *size = g_format_size(lseek(fd, 0, SEEK_END));
    if (outcome_is_live(fd))
        fprintf(stderr, "jfrtui: a JVM that outlives the command is still writing %s\n", name);
    else
        fprintf(stderr, "jfrtui: wrote %s (%s)\n", name, size);
    close(fd);
}

static struct recording *open_quietly(const char *path)
{
    return recording_open((const char *[]){path, NULL}, false, NULL, NULL);
}

void outcome_depth(const char *path)
{
    struct recording *recording = open_quietly(path);
    if (!recording)
        return;
    struct query query = {.model = model_new(recording, NULL), .selection = SELECTION_ALL};
    struct report *report = view_find("depth")->build(&query, 0);
    if (report->headline) {
        g_autofree char *headline = safe_text(report->headline);
        fprintf(stderr, "jfrtui: %s\n", headline);
    }
    report_free(report);
    model_free(query.model);
    recording_close(recording);
}

void outcome_notices(const char *path, GHashTable *shown)
{
    struct recording *recording = open_quietly(path);
    for (size_t i = 0; recording && i < recording_chunk_count(recording); i++) {
        struct chunk *chunk = chunk_open(recording, i);
        const struct type *notice = schema_find(chunk_schema(chunk), "jfrtui.Notice");
        const struct field *field = type_field(notice, "text");
        chunk_want(chunk, notice);
        for (struct event event; chunk_next(chunk, &event);) {
            char *text = safe_text(recording_word(recording, event_word(&event, field)));
            if (g_hash_table_add(shown, text))
                fprintf(stderr, "jfrtui: %s\n", text);
        }
        chunk_close(chunk);
    }
    recording_close(recording);
}
