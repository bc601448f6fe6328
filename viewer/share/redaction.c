#include "share/redaction.h"

#include "analysis/table.h"
#include "reader/symbols.h"
#include "share/masks.h"

#include <string.h>

struct rule {
    const char *name; /* TYPE.FIELD */
    enum treatment treatment;
    const struct masks *masks;
    struct rule *exception; /* for the events that redaction_rule_for picks out, or NULL */

    uint64_t count;
    uint64_t changed_count;
    char *example; /* of what stays; a changed one if there is any */
};

struct redaction {
    struct masks *masks;
    char **keep;
    bool tally;
    GMutex lock; /* over the rules' tallies */
    GHashTable *rules;
};

static void free_rule(void *data)
{
    struct rule *rule = data;
    if (rule->exception)
        free_rule(rule->exception);
    g_free(rule->example);
    g_free(rule);
}

struct redaction *redaction_new(const char *const *keep, bool tally)
{
    struct redaction *redaction = g_new0(struct redaction, 1);
    redaction->masks = masks_new();
    redaction->keep = keep ? g_strdupv((char **)keep) : g_new0(char *, 1);
    redaction->tally = tally;
    redaction->rules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_rule);
    return redaction;
}

void redaction_free(struct redaction *redaction)
{
    if (!redaction)
        return;
    g_hash_table_unref(redaction->rules);
    g_strfreev(redaction->keep);
    masks_free(redaction->masks);
    g_free(redaction);
}

bool redaction_is_wrapper(const struct type *type)
{
    return type->kind != JFR_EVENT && type->field_count == 1 &&
           (type->simple || g_str_equal(type->name, "jdk.types.Symbol"));
}

static bool holds_text(const struct field *field)
{
    enum { MAX_WRAPPERS = 8 };
    bool in_array = field->array;
    for (int i = 0; i < MAX_WRAPPERS && redaction_is_wrapper(field->type); i++) {
        field = &field->type->fields[0];
        in_array |= field->array;
    }
    enum jfr_kind kind = field->type->kind;
    return kind == JFR_STRING || (in_array && (kind == JFR_BYTE || kind == JFR_CHAR));
}

static char *field_name(const struct type *type, const struct field *field, bool whole)
{
    const char *dot = strrchr(type->name, '.');
    return g_strjoin(".", whole || !dot ? type->name : dot + 1, field->name, NULL);
}

char **redaction_field_names(const struct recording *recording)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < recording_schema_count(recording); i++) {
        const struct schema *schema = recording_schema(recording, i);
        for (const struct type *type = schema->types; type < schema->types + schema->type_count;
             type++) {
            for (size_t j = 0; j < type->field_count && !redaction_is_wrapper(type); j++) {
                if (holds_text(&type->fields[j])) {
                    g_hash_table_add(names, field_name(type, &type->fields[j], true));
                    g_hash_table_add(names, field_name(type, &type->fields[j], false));
                }
            }
        }
    }
    char **result = (char **)g_hash_table_get_keys_as_array(names, NULL);
    g_hash_table_steal_all(names);
    return result;
}

static bool is_asked_for(const struct redaction *redaction, const struct type *type,
                         const struct field *field, enum treatment treatment)
{
    const char *const *keep = (const char *const *)redaction->keep;
    g_autofree char *whole_name = field_name(type, field, true);
    g_autofree char *short_name = field_name(type, field, false);
    return g_strv_contains(keep, whole_name) || g_strv_contains(keep, short_name) ||
           (treatment == TREAT_MESSAGE && g_strv_contains(keep, "messages"));
}

static struct rule *new_rule(const struct redaction *redaction, const char *name,
                             enum treatment treatment)
{
    struct rule rule = {name, treatment, redaction->masks};
    return g_memdup2(&rule, sizeof rule);
}

struct rule *redaction_rule(struct redaction *redaction, const struct type *type,
                            const struct field *field)
{
    if (redaction_is_wrapper(type) || !holds_text(field))
        return NULL;
    enum treatment treatment = harmless_field(type->name, field->name);
    if (treatment == TREAT_REPLACE)
        treatment = harmless_type(field->type->name);
    if (treatment != TREAT_KEEP && is_asked_for(redaction, type, field, treatment))
        treatment = TREAT_ASKED_FOR;

    /* Another chunk may have a field of this name with another type, and so another treatment. */
    g_autofree char *name = field_name(type, field, true);
    char *key = g_strdup_printf("%c%s", 'a' + treatment, name);
    struct rule *rule = g_hash_table_lookup(redaction->rules, key);
    if (rule) {
        g_free(key);
        return rule;
    }
    rule = new_rule(redaction, key + 1, treatment);
    if (treatment == TREAT_MESSAGE)
        rule->exception = new_rule(redaction, rule->name, TREAT_MISSING_CLASS);
    else if (treatment == TREAT_ASKED_FOR && g_str_equal(field->name, "value"))
        rule->exception = new_rule(redaction, rule->name, TREAT_REPLACE);
    g_hash_table_insert(redaction->rules, key, rule);
    return rule;
}

bool redaction_rule_varies(const struct rule *rule)
{
    return rule && rule->exception;
}

static bool is_about_missing_class(const struct event *event)
{
    const struct field *thrown = type_field(event->type, "thrownClass");
    if (!thrown || thrown->type->shape != SHAPE_CLASS)
        return false;
    const char *name =
        recording_class(chunk_recording(event->chunk), event_symbol(event, thrown))->name;
    return g_str_equal(name, "java.lang.ClassNotFoundException") ||
           g_str_equal(name, "java.lang.NoClassDefFoundError");
}

/* A password looks like any word: only the name of its variable gives it away. */
static bool has_secret_name(const struct rule *rule, const struct event *event, GString *scratch)
{
    const struct field *key = type_field(event->type, "key");
    return masks_names_secret(
        rule->masks, event_text(event, key ? key : type_field(event->type, "name"), scratch));
}

struct rule *redaction_rule_for(struct rule *rule, const struct event *event, GString *scratch)
{
    bool excepted = rule->treatment == TREAT_MESSAGE ? is_about_missing_class(event)
                                                     : has_secret_name(rule, event, scratch);
    return excepted ? rule->exception : rule;
}

static void tally(struct redaction *redaction, struct rule *rule, struct text before,
                  struct text after)
{
    enum { EXAMPLE_CHARACTERS = 60 };
    bool changed =
        before.length != after.length || memcmp(before.data, after.data, after.length) != 0;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&redaction->lock);
    rule->count++;
    rule->changed_count += changed;
    if (rule->count == 1 || (changed && rule->changed_count == 1)) {
        g_autofree char *whole = g_utf8_make_valid(after.data, (gssize)after.length);
        g_free(rule->example);
        rule->example =
            g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), EXAMPLE_CHARACTERS));
    }
}

struct text redaction_apply(struct redaction *redaction, struct rule *rule, struct text text,
                            GString *scratch)
{
    struct text result =
        masks_apply(redaction->masks, rule ? rule->treatment : TREAT_REPLACE, text, scratch);
    if (redaction->tally && rule && text.length)
        tally(redaction, rule, text, result);
    return result;
}

struct text redaction_apply_to_label(struct redaction *redaction, struct text text,
                                     GString *scratch)
{
    return masks_apply(redaction->masks, TREAT_CODE_NAME, text, scratch);
}

static void add_row(struct table *table, const struct rule *rule)
{
    if (!rule || rule->count == 0)
        return;
    bool replaced = rule->treatment == TREAT_REPLACE || rule->treatment == TREAT_MESSAGE;
    const char *fate = rule->changed_count ? "stays in part" : "stays";
    struct row *row = table_add_row(table);
    row->cells[0] = table_text(table, replaced ? "goes" : fate);
    row->cells[1] = table_text(table, rule->name);
    row->cells[2] = cell_number((double)rule->count);
    row->cells[3] = table_text(table, replaced ? NULL : rule->example);
}

struct report *redaction_report(const struct redaction *redaction)
{
    static const struct column columns[] = {
        {"fate", "Text", COLUMN_TEXT},
        {"field", "Field", COLUMN_TEXT},
        {"values", "Values", COLUMN_COUNT},
        {"example", "Example", COLUMN_TEXT},
    };
    struct report *report = report_new();
    struct table *table = report_add_table(report, "fields", NULL, columns, G_N_ELEMENTS(columns));
    GHashTableIter rules;
    g_hash_table_iter_init(&rules, redaction->rules);
    for (struct rule *rule; g_hash_table_iter_next(&rules, NULL, (void **)&rule);) {
        add_row(table, rule);
        add_row(table, rule->exception);
    }
    table_sort(table, 1, false);
    table_sort(table, 0, false);
    report_note(report, "Numbers, times and stacks stay. --keep FIELD keeps a text that would go.");
    return report;
}
