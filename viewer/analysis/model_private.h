/* The inside of a model, for the analyses alone. */
#ifndef ANALYSIS_MODEL_PRIVATE_H
#define ANALYSIS_MODEL_PRIVATE_H

#include "analysis/model.h"
#include "reader/scan.h"
#include "reader/symbols.h"

/* What has been worked out once for each of the reader's dense ids. Zero means "not yet". */
enum memo {
    MEMO_THREAD_NAME,
    MEMO_CLASS_LIBRARY,
    MEMO_METHOD_NAME,
    MEMO_METHOD_PACKAGE,
    MEMO_METHOD_TRAITS,
    MEMO_STACK_DEPTH,
    MEMO_STACK_CONTEXT,
    MEMO_STACK_ORIGIN,
    MEMO_STACK_PROBING,
    MEMO_COUNT,
};

struct model {
    struct recording *recording;
    struct about about;
    char **app_prefixes;  /* NULL if unknown; "" stands for the unnamed package */
    GHashTable *settings; /* "type#name" to value, from the earliest chunk */
    GStringChunk *strings;
    GHashTable *site_names;
    GArray *memos[MEMO_COUNT];
    struct store *store;
    GPtrArray *stack_sets;   /* those that focuses point to */
    GArray *pauses;          /* see pause_list.h; NULL until asked for */
    struct tally *inventory; /* by event_index, of the whole recording; NULL until asked for */
};

/* One pointer for each distinct text, which lasts as long as the model. */
const char *model_intern(struct model *model, const char *text);
const char *model_intern_prefix(struct model *model, const char *text, size_t length);

/* Valid until the next call for the same memo. */
static inline uint64_t *model_memo(struct model *model, enum memo memo, uint32_t id)
{
    GArray *slots = model->memos[memo];
    if (id >= slots->len)
        g_array_set_size(slots, id + 1);
    return &g_array_index(slots, uint64_t, id);
}

/* A recording setting of an event type, or NULL. */
const char *model_setting(const struct model *model, const char *type, const char *name);

/* Counts of the selected events, by event_index. The caller frees them. */
struct tally *event_types_count(const struct query *query);

/* Counts of all events by event_index, whatever the selection; NULL if cancelled. */
const struct tally *model_inventory(struct model *model, struct progress *progress);

/* Interned, and never empty. Threads of one name count as one in every analysis. */
const char *model_thread_name(struct model *model, uint32_t thread);
const char *thread_label(const struct thread *thread);

/* Times and spans are held within about 36 years, so that a few can be added without overflow. */
#define TIME_LIMIT_NS (INT64_C(1) << 60)

static inline int64_t model_relative_ns(const struct model *model, int64_t epoch_ns)
{
    int64_t time_ns;
    if (__builtin_sub_overflow(epoch_ns, model->about.origin_ns, &time_ns))
        return epoch_ns < 0 ? -TIME_LIMIT_NS : TIME_LIMIT_NS;
    return CLAMP(time_ns, -TIME_LIMIT_NS, TIME_LIMIT_NS);
}

static inline int64_t bounded_span_ns(int64_t span_ns)
{
    return CLAMP(span_ns, 0, TIME_LIMIT_NS);
}

/* Fills `about`, `settings` and, unless they are set, `app_prefixes`. */
void about_read(struct model *model);

#endif
