#include "analysis/fact.h"
#include "analysis/store.h"

#include <string.h>

/* A site's method is in its high half, which g_direct_hash() would drop. */
static guint hash_site(const void *site)
{
    return ((uintptr_t)site * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
}

struct model *model_new(struct recording *recording, const char *app_prefix)
{
    struct model *model = g_new0(struct model, 1);
    model->recording = recording;
    model->settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    model->strings = g_string_chunk_new(1 << 16);
    for (int i = 0; i < MEMO_COUNT; i++)
        model->memos[i] = g_array_new(false, true, sizeof(uint64_t));
    model->site_names = g_hash_table_new(hash_site, NULL);
    model->store = store_new();
    model->stack_sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    if (app_prefix && *app_prefix) {
        model->app_prefixes = g_strsplit(app_prefix, ",", -1);
        model->about.app_prefix = model_intern(model, app_prefix);
    }
    about_read(model);
    return model;
}

static void forget_facts(struct model *model)
{
    g_clear_pointer(&model->inventory, g_free);
    g_clear_pointer(&model->pauses, g_array_unref);
    store_free(model->store);
}

void model_refresh(struct model *model)
{
    forget_facts(model);
    model->store = store_new();
    /* The real main class may only now have shown itself. */
    bool app_known = model->app_prefixes != NULL;
    about_read(model);
    for (int i = 0; i < MEMO_COUNT && !app_known; i++)
        g_array_set_size(model->memos[i], 0);
}

void model_free(struct model *model)
{
    if (!model)
        return;
    forget_facts(model);
    g_ptr_array_unref(model->stack_sets);
    for (int i = 0; i < MEMO_COUNT; i++)
        g_array_unref(model->memos[i]);
    g_hash_table_unref(model->site_names);
    g_string_chunk_free(model->strings);
    g_hash_table_unref(model->settings);
    g_strfreev(model->app_prefixes);
    g_free(model);
}

const struct about *model_about(const struct model *model)
{
    return &model->about;
}

struct recording *model_recording(const struct model *model)
{
    return model->recording;
}

bool model_keep_all(struct model *model, struct progress *progress)
{
    struct query everything = {.model = model, .selection = SELECTION_ALL, .progress = progress};
    store_keep_all(model->store);
    facts_prepare(&everything, FACTS_ALL);
    return model_inventory(model, progress) != NULL;
}

const struct tally *model_inventory(struct model *model, struct progress *progress)
{
    if (model->inventory)
        return model->inventory;
    struct query everything = {.model = model, .selection = SELECTION_ALL, .progress = progress};
    g_autofree struct tally *tallies = event_types_count(&everything);
    if (query_cancelled(&everything))
        return NULL;
    model->about.event_count = 0;
    for (size_t i = 0; i < recording_event_type_count(model->recording); i++)
        model->about.event_count += tallies[i].count;
    return model->inventory = g_steal_pointer(&tallies);
}

const char *model_intern(struct model *model, const char *text)
{
    return g_string_chunk_insert_const(model->strings, text);
}

const char *model_intern_prefix(struct model *model, const char *text, size_t length)
{
    g_autofree char *prefix = g_strndup(text, length);
    return model_intern(model, prefix);
}

const char *model_setting(const struct model *model, const char *type, const char *name)
{
    g_autofree char *key = g_strconcat(type, "#", name, NULL);
    return g_hash_table_lookup(model->settings, key);
}

const char *thread_label(const struct thread *thread)
{
    if (*thread->name)
        return thread->name;
    return thread->is_virtual ? "(virtual)" : "(unknown thread)";
}

const char *model_thread_name(struct model *model, uint32_t thread)
{
    uint64_t *name = model_memo(model, MEMO_THREAD_NAME, thread);
    if (!*name)
        *name = (uintptr_t)model_intern(model,
                                        thread_label(recording_thread(model->recording, thread)));
    return (const char *)(uintptr_t)*name;
}

struct focus focus_on_type(struct model *model, const char *event_type)
{
    return (struct focus){.event_type = model_intern(model, event_type)};
}

bool focus_equal(const struct focus *a, const struct focus *b)
{
    return a->kinds == b->kinds && a->event_type == b->event_type && a->key_of == b->key_of &&
           key_equal(a->key, b->key) && a->stacks == b->stacks;
}
