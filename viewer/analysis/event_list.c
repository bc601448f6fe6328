#include "analysis/event_list.h"

#include "analysis/code.h"
#include "reader/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of a text, this much decides its place in an order. */
enum { SORT_TEXT_BYTES = 120 };

struct entry {
    event_ref ref;
    union {
        int64_t time_ns;
        double number;    /* NAN if absent */
        const char *text; /* NULL if absent */
    };
};

struct event_list {
    struct model *model;
    struct event_cache *cache;
    GArray *entries;
    size_t limit;
    int64_t latest_wanted_ns; /* given the limit */
    uint64_t total;
    GArray *columns;   /* struct column, each keyed by the name of a field */
    GPtrArray *fields; /* those of `bound_type` for the columns */
    const struct type *bound_type;
    GString *text;
};

/* No field has this name. */
static const char type_key[] = "event type";

static struct entry *entry_at(const struct event_list *list, size_t index)
{
    return &g_array_index(list->entries, struct entry, index);
}

static int earlier_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns) : COMPARE(a->ref, b->ref);
}

static void keep_earliest(struct event_list *list)
{
    g_array_sort(list->entries, earlier_first);
    if (list->limit && list->entries->len > list->limit) {
        g_array_set_size(list->entries, list->limit);
        list->latest_wanted_ns = entry_at(list, list->limit - 1)->time_ns;
    }
}

static void add_entry(struct event_list *list, event_ref ref, int64_t time_ns)
{
    list->total++;
    if (time_ns > list->latest_wanted_ns)
        return;
    struct entry entry = {ref, {time_ns}};
    g_array_append_val(list->entries, entry);
    if (list->limit && list->entries->len / 2 > list->limit)
        keep_earliest(list);
}

static void add_fact(void *list, const struct fact *fact)
{
    add_entry(list, fact->ref, fact->time_ns);
}

static enum column_kind kind_of(const struct field *field)
{
    enum jfr_kind kind = field->type->kind;
    bool number = kind == JFR_BYTE || kind == JFR_SHORT || kind == JFR_INT || kind == JFR_LONG ||
                  kind == JFR_FLOAT || kind == JFR_DOUBLE;
    if (field->array || !number || field->unit == UNIT_ADDRESS) {
        enum shape shape = field->array ? SHAPE_OTHER : field->type->shape;
        return shape == SHAPE_OTHER || shape == SHAPE_THREAD ? COLUMN_TEXT : COLUMN_CODE;
    }
    switch (field->unit) {
    case UNIT_TIMESTAMP:
        return COLUMN_TIME;
    case UNIT_TIMESPAN:
        return COLUMN_DURATION;
    case UNIT_BYTES:
        return COLUMN_BYTES;
    case UNIT_PERCENTAGE:
        return COLUMN_SHARE;
    default:
        return COLUMN_COUNT;
    }
}

static void add_column(struct event_list *list, const struct field *field)
{
    struct column column = {field->name, field->label ? field->label : field->name, kind_of(field)};
    g_array_append_val(list->columns, column);
}

/* The stack, being widest, goes last. */
static void add_columns(struct event_list *list, const struct type *type)
{
    for (uint32_t i = 0; type && i < type->field_count; i++)
        if (&type->fields[i] != type->stack)
            add_column(list, &type->fields[i]);
    if (type && type->stack)
        add_column(list, type->stack);
}

static void choose_columns(struct event_list *list, const struct focus *focus)
{
    static const struct column mixed[] = {
        {"startTime", "Start Time", COLUMN_TIME},   {"duration", "Duration", COLUMN_DURATION},
        {type_key, "Event", COLUMN_TEXT},           {"eventThread", "Thread", COLUMN_TEXT},
        {"stackTrace", "Stack Trace", COLUMN_CODE},
    };
    struct event first;
    if (focus->event_type)
        add_columns(list, recording_find_event_type(list->model->recording, focus->event_type));
    else if (focus->kinds != FACTS_PAUSES && list->entries->len &&
             event_cache_get(list->cache, entry_at(list, 0)->ref, &first))
        add_columns(list, first.type);
    if (list->columns->len == 0)
        g_array_append_vals(list->columns, mixed, G_N_ELEMENTS(mixed));
}

static struct event_list *list_new(const struct query *query, size_t limit)
{
    struct event_list *list = g_new(struct event_list, 1);
    *list = (struct event_list){
        .model = query->model,
        .cache = event_cache_new(query->model->recording),
        .entries = g_array_new(false, false, sizeof(struct entry)),
        .limit = limit,
        .latest_wanted_ns = INT64_MAX,
        .columns = g_array_new(false, false, sizeof(struct column)),
        .fields = g_ptr_array_new(),
        .text = g_string_new(NULL),
    };
    return list;
}

struct event_list *event_list_new(const struct query *query, size_t limit)
{
    struct event_list *list = list_new(query, limit);
    facts_each(query, focus_kinds(&query->focus), add_fact, list);
    if (!query_cancelled(query))
        keep_earliest(list);
    choose_columns(list, &query->focus);
    return list;
}

struct event_list *event_list_of_chunk(const struct query *query, size_t index)
{
    struct event_list *list = list_new(query, 0);
    struct matcher *matcher = matcher_new(query->model, &query->selection);
    struct chunk *chunk = chunk_open(query->model->recording, index);
    chunk_want(chunk, schema_find(chunk_schema(chunk), query->focus.event_type));
    for (struct event event; chunk_next(chunk, &event);)
        if (matcher_accepts(matcher, &event))
            add_entry(list, event.ref, event.start_ns);
    chunk_close(chunk);
    matcher_free(matcher);
    keep_earliest(list);
    choose_columns(list, &query->focus);
    return list;
}

void event_list_free(struct event_list *list)
{
    if (!list)
        return;
    g_string_free(list->text, true);
    g_ptr_array_unref(list->fields);
    g_array_unref(list->columns);
    g_array_unref(list->entries);
    event_cache_free(list->cache);
    g_free(list);
}

size_t event_list_length(const struct event_list *list)
{
    return list->entries->len;
}

uint64_t event_list_total(const struct event_list *list)
{
    return list->total;
}

uint64_t event_list_locator(const struct event_list *list, size_t index)
{
    return entry_at(list, index)->ref;
}

static const struct field *field_for(struct event_list *list, const struct type *type,
                                     size_t column)
{
    if (list->bound_type != type) {
        list->bound_type = type;
        g_ptr_array_set_size(list->fields, 0);
        for (guint i = 0; i < list->columns->len; i++) {
            const char *name = g_array_index(list->columns, struct column, i).key;
            const struct field *field = type_field(type, name);
            if (!field && g_str_has_suffix(name, "Thread"))
                field = type->thread;
            g_ptr_array_add(list->fields, (void *)field);
        }
    }
    return g_ptr_array_index(list->fields, column);
}

static uint32_t thrown_class_of(const struct event *event)
{
    const struct field *field = type_field(event->type, "thrownClass");
    return field && field->type->shape == SHAPE_CLASS ? event_symbol(event, field) : 0;
}

static struct cell number_cell(struct event_list *list, enum column_kind kind,
                               const struct value *value)
{
    if (kind == COLUMN_TIME || kind == COLUMN_DURATION) {
        int64_t ns = kind == COLUMN_TIME ? value_time_ns(value) : value_span_ns(value);
        if (ns == INT64_MIN || ns == INT64_MAX)
            return (struct cell){0};
        return cell_number((double)(kind == COLUMN_TIME ? model_relative_ns(list->model, ns) : ns));
    }
    int64_t integer = value_integer(value);
    struct cell cell = cell_number(value->kind == VALUE_REAL   ? value_real(value)
                                   : value->field->is_unsigned ? (double)(uint64_t)integer
                                                               : (double)integer);
    cell.present = isfinite(cell.number);
    if (kind == COLUMN_COUNT) { /* which may be an id, or have a unit of its own */
        format_value(list->text, value);
        cell.text = list->text->str;
    }
    return cell;
}

/* Its text lasts until the next call. */
static struct cell cell_of(struct event_list *list, const struct event *event, size_t index)
{
    const struct column *column = &g_array_index(list->columns, struct column, index);
    if (column->key == type_key)
        return (struct cell){event->type->name, .present = true};
    const struct field *field = field_for(list, event->type, index);
    if (field && field == event->type->stack && column_is_text(column)) {
        uint32_t stack = event_stack(event);
        site top = code_site(list->model, stack,
                             code_origin(list->model, stack, thrown_class_of(event)).top);
        return (struct cell){top ? code_site_name(list->model, top) : NULL, .present = top != 0};
    }
    struct value value = event_value(event, field);
    g_string_truncate(list->text, 0);
    if (value.kind == VALUE_NULL)
        return (struct cell){0};
    if (!column_is_text(column)) {
        bool is_number = value.kind == VALUE_INTEGER || value.kind == VALUE_REAL;
        return is_number ? number_cell(list, column->kind, &value) : (struct cell){0};
    }
    format_value(list->text, &value);
    /* A cell ends at NUL, so that becomes the symbol for it. */
    for (char *nul; (nul = memchr(list->text->str, 0, list->text->len));) {
        *nul = '\xe2';
        g_string_insert(list->text, nul + 1 - list->text->str, "\x90\x80");
    }
    return (struct cell){list->text->str, .present = true};
}

struct table *event_list_page(struct event_list *list, size_t first, size_t count)
{
    struct table *table =
        table_new("events", NULL, (struct column *)list->columns->data, list->columns->len);
    for (size_t i = first; i < list->entries->len && i - first < count; i++) {
        struct row *row = table_add_row(table);
        struct event event;
        if (!event_cache_get(list->cache, entry_at(list, i)->ref, &event))
            continue;
        row->stack = event_stack(&event);
        row->thrown_class = thrown_class_of(&event);
        row->first_ns = row->last_ns = model_relative_ns(list->model, event.start_ns);
        for (size_t j = 0; j < table->column_count; j++) {
            row->cells[j] = cell_of(list, &event, j);
            if (row->cells[j].text)
                row->cells[j].text = g_string_chunk_insert(table->strings, row->cells[j].text);
        }
    }
    return table;
}

struct order {
    bool text, descending;
    struct progress *progress;
};

static bool is_cancelled(const struct order *order)
{
    return order->progress && order->progress->cancelled;
}

static int by_place(const void *left, const void *right, void *order)
{
    return is_cancelled(order)
               ? 0
               : COMPARE(((const struct entry *)left)->ref, ((const struct entry *)right)->ref);
}

static int by_key(const void *left, const void *right, void *context)
{
    const struct order *order = context;
    const struct entry *a = left, *b = right;
    if (is_cancelled(order))
        return 0;
    bool a_absent = order->text ? !a->text : isnan(a->number);
    bool b_absent = order->text ? !b->text : isnan(b->number);
    if (a_absent || b_absent)
        return a_absent - b_absent;
    int sign = !order->text         ? COMPARE(a->number, b->number)
               : a->text == b->text ? 0
                                    : strcmp(a->text, b->text);
    return order->descending ? -sign : sign;
}

bool event_list_sort(struct event_list *list, size_t column, bool descending,
                     struct progress *progress)
{
    if (column >= list->columns->len)
        return true;
    struct order order = {column_is_text(&g_array_index(list->columns, struct column, column)),
                          descending, progress};
    g_autoptr(GArray) entries = g_array_copy(list->entries);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    /* In the order of the file, each chunk is opened once. */
    g_array_sort_with_data(entries, by_place, &order);
    if (progress)
        progress->total_bytes = entries->len;
    for (guint i = 0; i < entries->len && !is_cancelled(&order); i++) {
        struct entry *entry = &g_array_index(entries, struct entry, i);
        struct event event;
        struct cell cell = event_cache_get(list->cache, entry->ref, &event)
                               ? cell_of(list, &event, column)
                               : (struct cell){0};
        if (!order.text) {
            entry->number = cell.present ? cell.number : NAN;
        } else {
            char start[SORT_TEXT_BYTES];
            g_strlcpy(start, cell.present ? cell.text : "", sizeof start);
            entry->text = cell.present ? g_string_chunk_insert_const(texts, start) : NULL;
        }
        if (progress && i % 4096 == 0)
            progress->done_bytes = i;
    }
    g_array_sort_with_data(entries, by_key, &order);
    if (is_cancelled(&order))
        return false;
    g_array_unref(list->entries);
    list->entries = g_steal_pointer(&entries);
    return true;
}
