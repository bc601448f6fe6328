#include "reader/store.h"

#include "reader/damage.h"

#include <math.h>

/* How far two chunks' clocks may differ and still count as one. */
#define SAME_CLOCK_NS 10e6

static void free_chunk(void *data)
{
    struct stored_chunk *chunk = data;
    g_bytes_unref(chunk->bytes);
    g_free(chunk);
}

static void free_file(void *data)
{
    struct input_file *file = data;
    g_free(file->path);
    g_ptr_array_unref(file->chunks);
    g_hash_table_unref(file->by_start);
    g_array_unref(file->damage);
    g_free(file);
}

void store_init(struct recording *recording)
{
    recording->files = g_ptr_array_new_with_free_func(free_file);
    recording->file_by_path = g_hash_table_new(g_str_hash, g_str_equal);
    recording->chunks = g_ptr_array_new_with_free_func(free_chunk);
    recording->damage = damage_new();
    g_mutex_init(&recording->lock);
    catalog_init(&recording->catalog);
}

void store_clear(struct recording *recording)
{
    g_clear_pointer(&recording->typeless, free_chunk);
    g_ptr_array_unref(recording->chunks);
    g_hash_table_unref(recording->file_by_path);
    g_ptr_array_unref(recording->files);
    g_array_unref(recording->damage);
    g_mutex_clear(&recording->lock);
    catalog_clear(&recording->catalog);
}

struct input_file *store_file(struct recording *recording, const char *path)
{
    struct input_file *file = g_hash_table_lookup(recording->file_by_path, path);
    if (file)
        return file;
    file = g_new0(struct input_file, 1);
    file->path = g_strdup(path);
    file->chunks = g_ptr_array_new();
    file->by_start = g_hash_table_new(g_int64_hash, g_int64_equal);
    file->damage = damage_new();
    g_ptr_array_add(recording->files, file);
    g_hash_table_insert(recording->file_by_path, file->path, file);
    return file;
}

void store_begin_load(struct input_file *file)
{
    file->generation++;
    g_array_set_size(file->damage, 0);
}

void store_end_load(struct recording *recording, struct input_file *file)
{
    for (guint i = 0; i < file->chunks->len; i++) {
        struct stored_chunk *chunk = file->chunks->pdata[i];
        if (chunk->generation != file->generation && chunk->bytes) {
            g_clear_pointer(&chunk->bytes, g_bytes_unref);
            chunk->info.size_bytes = 0;
            recording->changed = true;
        }
    }
}

struct stored_chunk *store_known(const struct input_file *file, const struct header *header)
{
    struct stored_chunk *chunk = g_hash_table_lookup(file->by_start, &header->clock.start_ns);
    while (chunk && chunk->generation == file->generation)
        chunk = chunk->twin;
    return chunk;
}

void store_keep(struct stored_chunk *chunk)
{
    chunk->generation = chunk->file->generation;
}

static bool is_same_clock(const struct clock *a, const struct clock *b)
{
    double by_ticks_ns = ((double)b->start_ticks - a->start_ticks) * 1e9 / a->ticks_per_second;
    return a->ticks_per_second == b->ticks_per_second &&
           fabs((double)b->start_ns - a->start_ns - by_ticks_ns) < SAME_CLOCK_NS;
}

/* The chunk before, if the same process wrote it. */
static const struct stored_chunk *find_predecessor(const struct recording *recording,
                                                   const struct header *header)
{
    guint count = recording->chunks->len;
    const struct stored_chunk *last = count ? recording->chunks->pdata[count - 1] : NULL;
    return last && is_same_clock(&last->info.clock, &header->clock) ? last : NULL;
}

static const struct schema *read_schema_at(struct recording *recording, GBytes *bytes,
                                           uint64_t offset, const char **problem)
{
    size_t size;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    struct record record;
    if (offset < JFR_HEADER_BYTES || offset >= size ||
        record_read(data + offset, data + size, &record) == RECORD_INVALID ||
        record.type_id != JFR_METADATA_ID)
        return NULL;
    return catalog_read(&recording->catalog, record.body, problem);
}

/* Where the metadata that the header names is lost, an earlier one of that process will do. */
static const struct schema *find_schema(struct recording *recording, struct input_file *file,
                                        const struct found_chunk *found)
{
    const char *problem = "is missing";
    const struct header *header = &found->header;
    const struct schema *schema =
        read_schema_at(recording, found->bytes, header->metadata_offset, &problem);
    if (schema)
        return schema;

    size_t size;
    const uint8_t *data = g_bytes_get_data(found->bytes, &size);
    uint64_t before = CLAMP(header->metadata_offset, JFR_HEADER_BYTES, size);
    const char *ignored;
    schema = read_schema_at(recording, found->bytes, outline_read(data, before, NULL).metadata,
                            &ignored);
    const struct stored_chunk *predecessor = find_predecessor(recording, header);
    if (!schema && predecessor)
        schema = predecessor->info.schema;
    damage_note_file(file, found->file_offset, "the chunk's metadata %s, so %s", problem,
                     schema ? "an earlier one is used" : "the chunk cannot be read");
    return schema;
}

static bool declares_events(const struct schema *schema)
{
    for (uint32_t i = 0; i < schema->type_count; i++)
        if (schema->types[i].kind == JFR_EVENT)
            return true;
    return false;
}

static void add_chunk(struct recording *recording, struct stored_chunk *chunk)
{
    struct input_file *file = chunk->file;
    g_ptr_array_add(recording->chunks, chunk);
    g_ptr_array_add(file->chunks, chunk);
    if (recording->follow || file->held) {
        chunk->twin = g_hash_table_lookup(file->by_start, &chunk->header.clock.start_ns);
        g_hash_table_replace(file->by_start, &chunk->header.clock.start_ns, chunk);
    }
}

static void fill_chunk(struct recording *recording, struct stored_chunk *chunk,
                       const struct found_chunk *found, const struct schema *schema)
{
    const struct header *header = &found->header;
    /* One process's chunks keep its first clock, as in the JDK: their headers jitter, which would
     * put events out of order at each boundary. */
    const struct stored_chunk *predecessor = find_predecessor(recording, header);
    struct clock clock = chunk->bytes  ? chunk->info.clock
                         : predecessor ? predecessor->info.clock
                                       : header->clock;
    size_t size;
    const uint8_t *data = g_bytes_get_data(found->bytes, &size);
    g_bytes_unref(chunk->bytes);
    chunk->bytes = g_bytes_ref(found->bytes);
    chunk->header = *header;
    chunk->cut = size < header->size_bytes;
    chunk->info = (struct chunk_info){
        .path = chunk->file->path,
        .file_offset = found->file_offset,
        .size_bytes = size,
        .major = found->converted ? 0 : header->major,
        .minor = found->converted ? 9 : header->minor,
        .clock = clock,
        .start_ns = CLAMP(header->clock.start_ns, 0, LATEST_NS),
        .duration_ns = CLAMP(header->duration_ns, 0, LATEST_NS / 4),
        .schema = schema,
    };
    store_keep(chunk);
    if (!recording->follow && !chunk->file->held)
        return;
    chunk->outline = outline_read(data, size, NULL);
    /* What appears in the past is a bounded file's summary of events that were seen singly. */
    if (chunk->info.start_ns < chunk->file->past_ns)
        chunk->seen_bytes = size;
}

void store_take(struct recording *recording, struct input_file *file,
                const struct found_chunk *found)
{
    const struct schema *schema = find_schema(recording, file, found);
    if (!schema)
        return;
    /* Our writer keeps the unused parts of a file valid as chunks without event types. */
    bool filler = !declares_events(schema);
    if (filler && (recording->typeless || recording->chunks->len > 0))
        return;

    struct stored_chunk *known = filler ? NULL : store_known(file, &found->header);
    struct stored_chunk *chunk = known ? known : g_new0(struct stored_chunk, 1);
    chunk->file = file;
    fill_chunk(recording, chunk, found, schema);
    recording->changed = true;
    if (filler)
        recording->typeless = chunk;
    else if (!known)
        add_chunk(recording, chunk);
}

void store_finish(struct recording *recording)
{
    if (recording->chunks->len == 0 && recording->typeless)
        add_chunk(recording, g_steal_pointer(&recording->typeless));
}
