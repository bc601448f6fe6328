#include "journal/file/summary.h"

#include "hash.h"
#include "journal/file/carried_constants.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* What is kept first comes first. */
enum fate { DROPPED, KEPT_ONCE, KEPT_DEEPEST, COUNTED };

static const struct {
    const char *type;
    enum fate fate;
} fates[] = {
    {"jfrtui.Notice", KEPT_ONCE},
    {"jfrtui.Phase", KEPT_ONCE},
    {"jfrtui.ExceptionsOmitted", KEPT_ONCE},
    {"jfrtui.MaxStackDepth", KEPT_DEEPEST},
    {"jfrtui.ExceptionCount", COUNTED},
    {"jdk.JavaExceptionThrow", COUNTED},
    {"jdk.JavaErrorThrow", COUNTED},
};

enum role { OTHER, TIME, CLASS, STACK, AMOUNT, THREAD, ROLE_COUNT };

static const struct {
    const char *field;
    enum role role;
} roles[] = {
    {"startTime", TIME}, {"thrownClass", CLASS}, {"stackTrace", STACK},
    {"count", AMOUNT},   {"depth", AMOUNT},      {"eventThread", THREAD},
};

enum { MAX_FIELDS = 16, METADATA_BYTES = 12 << 10 };

/* How to read one event type. */
struct plan {
    enum fate fate;
    uint8_t roles[MAX_FIELDS];
};

/* Events that become one. */
struct row {
    uint64_t hash; /* 0 in a free slot */
    enum fate fate;
    const struct jfr_type *type; /* of the event that is kept */
    struct span fields;
    uint64_t values[ROLE_COUNT];
};

struct summary {
    const struct type_table *types;
    struct carried *carried;
    struct plan *plans; /* by type id */
    struct row *rows;
    size_t row_count;
    size_t slot_count;
};

static void make_plans(struct summary *summary)
{
    for (size_t i = 0; i < sizeof fates / sizeof *fates; i++) {
        const struct jfr_type *type = type_table_named(summary->types, fates[i].type);
        if (!type || type->field_count > MAX_FIELDS)
            continue;
        struct plan *plan = &summary->plans[type->id];
        plan->fate = fates[i].fate;
        for (size_t field = 0; field < type->field_count; field++)
            for (size_t j = 0; j < sizeof roles / sizeof *roles; j++)
                if (strcmp(type->fields[field].name, roles[j].field) == 0)
                    plan->roles[field] = roles[j].role;
    }
}

static struct row *slot_of(const struct summary *summary, uint64_t hash)
{
    for (size_t at = hash >> 1;; at++) {
        struct row *row = &summary->rows[at & (summary->slot_count - 1)];
        if (!row->hash || row->hash == hash)
            return row;
    }
}

static bool grow_rows(struct summary *summary)
{
    struct summary grown = *summary;
    grown.slot_count = MAX(2 * summary->slot_count, 256);
    grown.rows = calloc(grown.slot_count, sizeof *grown.rows);
    if (!grown.rows)
        return false;
    for (size_t i = 0; i < summary->slot_count; i++)
        if (summary->rows[i].hash)
            *slot_of(&grown, summary->rows[i].hash) = summary->rows[i];
    free(summary->rows);
    *summary = grown;
    return true;
}

static bool merge_row(struct summary *summary, const struct row *row)
{
    if (4 * summary->row_count >= 3 * summary->slot_count && !grow_rows(summary))
        return false;
    struct row *merged = slot_of(summary, row->hash);
    summary->row_count += !merged->hash;
    if (merged->hash && row->fate == COUNTED) {
        merged->values[AMOUNT] += row->values[AMOUNT];
        merged->values[TIME] = MAX(merged->values[TIME], row->values[TIME]);
    } else if (!merged->hash ||
               (row->fate == KEPT_DEEPEST && row->values[AMOUNT] >= merged->values[AMOUNT])) {
        *merged = *row;
    }
    return true;
}

static uint64_t site_hash(const struct row *row)
{
    return hash_word(hash_word(COUNTED, row->values[CLASS]), row->values[STACK]) | 1;
}

static bool read_row(struct summary *summary, const struct jfr_type *type, struct span in)
{
    const struct plan *plan = &summary->plans[type->id];
    struct row row = {type->id, plan->fate, type, in, {[AMOUNT] = 1}};
    for (size_t i = 0; i < type->field_count; i++) {
        const struct jfr_field *field = &type->fields[i];
        enum role role = plan->roles[i];
        bool tells_rows_apart =
            row.fate == KEPT_ONCE ? role != TIME : row.fate == KEPT_DEEPEST && role == THREAD;
        if (tells_rows_apart)
            row.hash = carried_hash_field(summary->carried, &in, field, row.hash);
        else if (row.fate == COUNTED && (role == CLASS || role == STACK))
            row.values[role] =
                carried_identity(summary->carried, field->type, read_back_varint(&in));
        else if (role != OTHER)
            row.values[role] = read_back_varint(&in);
        else
            read_back_field(&in, field, NULL);
    }
    row.hash = row.fate == COUNTED ? site_hash(&row) : row.hash | 1;
    return merge_row(summary, &row);
}

static bool read_rows(struct summary *summary, struct span events)
{
    uint64_t id;
    struct span fields;
    while (read_back_event(&events, &id, &fields)) {
        const struct jfr_type *type = type_table_get(summary->types, id);
        if (type && summary->plans[id].fate != DROPPED && !read_row(summary, type, fields))
            return false;
    }
    return true;
}

static int compare_rows(const void *left_row, const void *right_row)
{
    const struct row *left = left_row;
    const struct row *right = right_row;
    if (left->fate != right->fate)
        return (int)left->fate - (int)right->fate;
    return (left->values[AMOUNT] < right->values[AMOUNT]) -
           (left->values[AMOUNT] > right->values[AMOUNT]);
}

/* Takes the rows out of the table, most important first. The caller frees them. */
static struct row *take_rows(struct summary *summary, size_t *count)
{
    struct row *rows = summary->rows;
    *count = 0;
    for (size_t i = 0; i < summary->slot_count; i++)
        if (rows[i].hash)
            rows[(*count)++] = rows[i];
    if (rows)
        qsort(rows, *count, sizeof *rows, compare_rows);
    summary->rows = NULL;
    summary->row_count = summary->slot_count = 0;
    return rows;
}

static bool add_count(struct summary *summary, const struct row *row, size_t limit_bytes)
{
    const struct jfr_type *type = type_table_named(summary->types, "jfrtui.ExceptionCount");
    if (!type)
        return true;
    struct jfr_value values[MAX_FIELDS] = {0};
    for (size_t i = 0; i < type->field_count && i < MAX_FIELDS; i++)
        values[i].key = row->values[summary->plans[type->id].roles[i]];
    uint8_t fields[MAX_FIELDS * JFR_VARINT_MAX_BYTES];
    uint8_t *end = jfr_encode_fields(fields, fields + sizeof fields, type, values);
    return carried_add_event(summary->carried, type, (struct span){fields, end}, NULL, limit_bytes);
}

static void add_kept(struct summary *summary, const struct row *row, size_t limit_bytes)
{
    const struct jfr_type *stack = type_table_named(summary->types, "jdk.types.StackTrace");
    if (!carried_add_event(summary->carried, row->type, row->fields, NULL, limit_bytes * 3 / 4))
        carried_add_event(summary->carried, row->type, row->fields, stack, limit_bytes);
}

/* Writes the rows that fit. Each count that does not loses its `given_up` part, and is merged back
 * into the table. */
static bool write_rows(struct summary *summary, size_t limit_bytes, enum role given_up)
{
    size_t count;
    struct row *rows = take_rows(summary, &count);
    bool ok = true;
    for (size_t i = 0; i < count && ok; i++) {
        struct row *row = &rows[i];
        if (row->fate != COUNTED) {
            add_kept(summary, row, limit_bytes / 2);
        } else if ((given_up && !row->values[given_up]) || !add_count(summary, row, limit_bytes)) {
            row->values[given_up] = 0;
            row->hash = site_hash(row);
            ok = merge_row(summary, row);
        }
    }
    free(rows);
    return ok;
}

static int add_gap(const struct type_table *types, const struct jfr_dropped *dropped,
                   struct jfr_writer *out)
{
    const struct jfr_type *gap = type_table_named(types, "jfrtui.Gap");
    const struct jfr_value values[MAX_FIELDS] = {
        {.integer = dropped->start_ticks},
        {.integer = dropped->end_ticks - dropped->start_ticks},
        {.text = "recording", .length = strlen("recording")},
    };
    return gap ? jfr_writer_add_event(out, gap, values) : 0;
}

int summary_write(void *context, const struct jfr_dropped *dropped, struct jfr_writer *out)
{
    const struct type_table *types = context;
    struct summary summary = {types, carried_new(types, dropped, out)};
    if (!summary.carried)
        return -ENOMEM;
    summary.plans = calloc(types->size, sizeof *summary.plans);
    if (summary.plans)
        make_plans(&summary);

    /* Sites that do not fit are counted by class, and classes that do not fit as "other". */
    size_t room_bytes = dropped->room_bytes - METADATA_BYTES;
    bool ok = summary.plans &&
              read_rows(&summary, read_back_chunk(dropped->summary, dropped->summary_bytes)) &&
              read_rows(&summary, read_back_chunk(dropped->chunk, dropped->chunk_bytes)) &&
              write_rows(&summary, room_bytes / 8 * 7, STACK) &&
              write_rows(&summary, room_bytes, CLASS) && write_rows(&summary, SIZE_MAX, OTHER);
    free(summary.rows);
    free(summary.plans);
    int err = carried_free(summary.carried);
    if (err || !ok)
        return -ENOMEM;
    return add_gap(types, dropped, out);
}
