/* Exceptions by message, in bounded memory. Messages that differ only in a number or a quoted
 * text share a pattern, and many of one pattern become one row. */
#include "analysis/code.h"
#include "analysis/groups.h"
#include "analysis/reports.h"
#include "analysis/units.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_VARIANTS = 8, MAX_ENTRIES = 40000 };

/* A pattern, or one of its messages. */
struct entry {
    struct key key;
    struct fact example;
    double count;
    int64_t last_ns;
    struct entry *variants; /* a pattern's first message; a message's next */
    unsigned variant_count; /* above MAX_VARIANTS, the messages are no longer told apart */
    char text[];
};

struct messages {
    struct model *model;
    GHashTable *patterns;
    size_t entry_count;
    double total;
    double forgotten; /* exceptions whose rare patterns made room for others */
};

/* "order 17 for 'ann'" gives "order # for '#'". Returns the length. */
static size_t pattern_of(const char *message, char pattern[MESSAGE_BYTES + 1])
{
    char *out = pattern;
    for (const char *at = message; *at;) {
        const char *end = at;
        bool has_digit = false;
        for (; g_ascii_isalnum(*end); end++)
            has_digit |= g_ascii_isdigit(*end);
        bool opens = (*at == '"' || *at == '\'') && (at == message || !g_ascii_isalnum(at[-1]));
        const char *closing = opens ? strchr(at + 1, *at) : NULL;
        if (has_digit) {
            *out++ = '#';
        } else if (closing && closing > at + 1) {
            out = mempcpy(out, (char[]){*at, '#', *at}, 3);
            end = closing + 1;
        } else {
            end = MAX(end, at + 1);
            out = mempcpy(out, at, end - at);
        }
        at = end;
    }
    *out = '\0';
    return out - pattern;
}

static const char *message_of(const struct fact *fact)
{
    return fact->message ? fact->message : "";
}

static struct key key_message(struct model *model, const struct fact *fact)
{
    return (struct key){fact->subject, XXH3_64bits(message_of(fact), strlen(message_of(fact)))};
}

static struct key key_pattern(struct model *model, const struct fact *fact)
{
    char pattern[MESSAGE_BYTES + 1];
    return (struct key){fact->subject, XXH3_64bits(pattern, pattern_of(message_of(fact), pattern))};
}

static guint hash_entry(const void *entry)
{
    const struct key *key = entry;
    return (guint)(key->minor ^ key->major);
}

static gboolean same_entry(const void *a, const void *b)
{
    return key_equal(*(const struct key *)a, *(const struct key *)b);
}

static struct entry *entry_new(struct messages *messages, struct key key, const char *text,
                               const struct fact *fact)
{
    size_t size = strlen(text) + 1;
    struct entry *entry = g_malloc(sizeof *entry + size);
    *entry = (struct entry){key, *fact, .last_ns = fact->time_ns};
    memcpy(entry->text, text, size);
    messages->entry_count++;
    return entry;
}

static void entry_add(struct entry *entry, const struct fact *fact)
{
    entry->count += (double)fact->amount;
    entry->last_ns = MAX(entry->last_ns, fact->time_ns);
    if (fact_before(fact, &entry->example))
        entry->example = *fact;
}

static void free_entries(void *first)
{
    for (struct entry *entry = first, *next; entry; entry = next) {
        next = entry->variants;
        g_free(entry);
    }
}

/* A frequent message survives this however late it comes. */
static void forget_rare_patterns(struct messages *messages)
{
    for (uint64_t rare = 1; messages->entry_count > MAX_ENTRIES / 2; rare *= 2) {
        GHashTableIter patterns;
        g_hash_table_iter_init(&patterns, messages->patterns);
        for (struct entry *pattern; g_hash_table_iter_next(&patterns, (void **)&pattern, NULL);) {
            if (pattern->count > (double)rare && rare < UINT32_MAX)
                continue;
            messages->forgotten += pattern->count;
            messages->entry_count -= 1 + MIN(pattern->variant_count, MAX_VARIANTS);
            g_hash_table_iter_remove(&patterns);
        }
    }
}

static void count_variant(struct messages *messages, struct entry *pattern, const struct fact *fact)
{
    struct key key = key_message(messages->model, fact);
    struct entry **variant = &pattern->variants;
    while (*variant && !key_equal((*variant)->key, key))
        variant = &(*variant)->variants;
    if (!*variant && ++pattern->variant_count <= MAX_VARIANTS)
        *variant = entry_new(messages, key, message_of(fact), fact);
    if (*variant)
        entry_add(*variant, fact);
}

static void count_message(void *state, const struct fact *fact)
{
    struct messages *messages = state;
    if (messages->entry_count >= MAX_ENTRIES)
        forget_rare_patterns(messages);
    char text[MESSAGE_BYTES + 1];
    struct key key = {fact->subject, XXH3_64bits(text, pattern_of(message_of(fact), text))};
    struct entry *pattern = g_hash_table_lookup(messages->patterns, &key);
    if (!pattern) {
        pattern = entry_new(messages, key, text, fact);
        g_hash_table_add(messages->patterns, pattern);
    }
    entry_add(pattern, fact);
    if (pattern->variant_count <= MAX_VARIANTS)
        count_variant(messages, pattern, fact);
    messages->total += (double)fact->amount;
}

static void add_row(const struct messages *messages, struct table *table, const struct entry *entry,
                    key_function *key_of)
{
    struct row *row = table_add_row(table);
    row->focus = (struct focus){KIND(FACT_EXCEPTION), .key_of = key_of, .key = entry->key,
                                .needs_messages = true};
    row->stack = entry->example.stack;
    row->thrown_class = entry->example.subject;
    row->first_ns = entry->example.time_ns;
    row->last_ns = entry->last_ns;
    row->cells[0] = cell_at_least(entry->count, messages->forgotten > 0);
    row->cells[1] = table_text(table, code_class_name(messages->model, row->thrown_class));
    row->cells[2] = table_text(table, *entry->text ? entry->text : NULL);
}

double messages_add_table(const struct query *query, struct report *report)
{
    static const struct column columns[] = {
        {"count", "Count", COLUMN_COUNT},
        {"exception", "Exception", COLUMN_CODE},
        {"message", "Message", COLUMN_TEXT},
    };
    struct table *table = report_add_table(report, "exceptions", NULL, COLUMNS(columns));
    struct messages messages = {query->model,
                                g_hash_table_new_full(hash_entry, same_entry, free_entries, NULL)};
    struct query with_messages = *query;
    with_messages.focus.needs_messages = true;
    facts_each(&with_messages, KIND(FACT_EXCEPTION), count_message, &messages);

    GHashTableIter patterns;
    g_hash_table_iter_init(&patterns, messages.patterns);
    for (struct entry *pattern; g_hash_table_iter_next(&patterns, (void **)&pattern, NULL);) {
        if (pattern->variant_count > MAX_VARIANTS) {
            add_row(&messages, table, pattern, key_pattern);
            report_note(report, "# stands for a number or a quoted text that varies.");
            continue;
        }
        for (const struct entry *variant = pattern->variants; variant; variant = variant->variants)
            add_row(&messages, table, variant, key_message);
    }
    table_sort(table, 2, false);
    table_sort(table, 1, false);
    table_sort(table, 0, true);
    if (messages.forgotten > 0)
        report_note(report, "%s with rare messages are not listed.",
                    as_plural(messages.forgotten, "exception").text);
    g_hash_table_unref(messages.patterns);
    return messages.total;
}
