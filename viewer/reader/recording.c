#include "reader/recording.h"

#include "reader/input/load.h"
#include "reader/input/mapping.h"
#include "reader/interning.h"

G_DEFINE_QUARK(jfrtui - recording - error, recording_error)

static void explain_no_chunks(const struct recording *recording, GError **error)
{
    g_auto(GStrv) damage = recording_damage(recording);
    g_autofree char *causes = g_strjoinv("; ", damage);
    g_set_error(error, RECORDING_ERROR, 0, "nothing can be read: %s", causes);
}

struct recording *recording_open(const char *const *paths, bool follow, struct progress *progress,
                                 GError **error)
{
    struct recording *recording = g_new0(struct recording, 1);
    recording->paths = g_strdupv((char **)paths);
    recording->name =
        g_str_equal(paths[0], "-") ? g_strdup(STDIN_NAME) : g_filename_display_basename(paths[0]);
    recording->follow = follow;
    recording->symbols = symbols_new();
    recording->lost_pages = mapping_lost_pages();
    store_init(recording);

    bool loaded = true;
    for (; *paths && loaded; paths++)
        loaded = load_path(recording, *paths, progress, error);
    store_finish(recording);
    if (loaded && recording->chunks->len > 0)
        return recording;
    if (loaded)
        explain_no_chunks(recording, error);
    recording_close(recording);
    return NULL;
}

void recording_close(struct recording *recording)
{
    if (!recording)
        return;
    store_clear(recording);
    symbols_free(recording->symbols);
    g_strfreev(recording->paths);
    g_free(recording->name);
    g_free(recording);
}

/* A load can miss a chunk that is written behind it and yet meet a newer one ahead, so the past
 * starts only with what the load before had found. */
static void mark_seen(struct input_file *file)
{
    if (file->damage->len == 0)
        file->past_ns = file->newest_ns;
    for (guint i = 0; i < file->chunks->len; i++) {
        struct stored_chunk *chunk = file->chunks->pdata[i];
        chunk->seen_bytes = MAX(chunk->seen_bytes, chunk->outline.events_end);
        file->newest_ns = MAX(file->newest_ns, chunk->info.start_ns);
    }
    file->listed = false;
}

bool recording_refresh(struct recording *recording)
{
    for (guint i = 0; i < recording->files->len; i++)
        mark_seen(recording->files->pdata[i]);

    /* An input that has gone, as a JVM's repository does at its exit, stays as it was. */
    recording->changed = false;
    for (char **path = recording->paths; *path; path++)
        load_path(recording, *path, NULL, NULL);
    return recording->changed;
}

bool recording_is_live(const struct recording *recording)
{
    for (guint i = 0; i < recording->files->len; i++) {
        const struct input_file *file = recording->files->pdata[i];
        if (file->listed && file->live)
            return true;
    }
    return false;
}

const char *recording_name(const struct recording *recording)
{
    return recording->name;
}

size_t recording_chunk_count(const struct recording *recording)
{
    return recording->chunks->len;
}

const struct chunk_info *recording_chunk(const struct recording *recording, size_t index)
{
    return &((const struct stored_chunk *)recording->chunks->pdata[index])->info;
}

int64_t recording_start_ns(const struct recording *recording)
{
    int64_t start_ns = INT64_MAX;
    for (guint i = 0; i < recording->chunks->len; i++)
        start_ns = MIN(start_ns, recording_chunk(recording, i)->start_ns);
    return start_ns;
}

int64_t recording_end_ns(const struct recording *recording)
{
    int64_t end_ns = 0;
    for (guint i = 0; i < recording->chunks->len; i++) {
        const struct chunk_info *info = recording_chunk(recording, i);
        end_ns = MAX(end_ns, info->start_ns + info->duration_ns);
    }
    return end_ns;
}

size_t recording_schema_count(const struct recording *recording)
{
    return recording->catalog.schemas->len;
}

const struct schema *recording_schema(const struct recording *recording, size_t index)
{
    return recording->catalog.schemas->pdata[index];
}

size_t recording_event_type_count(const struct recording *recording)
{
    return recording->catalog.event_types->len;
}

const struct type *recording_event_type(const struct recording *recording, size_t event_index)
{
    return recording->catalog.event_types->pdata[event_index];
}

const struct type *recording_find_event_type(const struct recording *recording, const char *name)
{
    return g_hash_table_lookup(recording->catalog.event_type_by_name, name);
}
