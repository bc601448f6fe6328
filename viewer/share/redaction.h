/* Decides what becomes of each text in a recording that will be shared. */
#ifndef SHARE_REDACTION_H
#define SHARE_REDACTION_H

#include "reader/value.h"

struct report;

/* May be used by several threads at once. */
typedef struct redaction Redaction;

/* `keep` is NULL or ends in NULL: "messages", or names from redaction_field_names. With `tally`,
 * it counts what it sees for redaction_report. */
struct redaction *redaction_new(const char *const *keep, bool tally);
/* Accepts NULL. */
void redaction_free(struct redaction *redaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Redaction, redaction_free)

/* Every TYPE.FIELD that holds text, with the type's whole and short name. Free with g_strfreev. */
char **redaction_field_names(const struct recording *recording);

/* What happens to one field's text. */
struct rule;

/* NULL for a field that holds no text of its own. A byte or char array counts as text. A field of a
 * wrapper type, such as Symbol, follows the rule of whichever field refers to it. */
struct rule *redaction_rule(struct redaction *redaction, const struct type *type,
                            const struct field *field);
bool redaction_is_wrapper(const struct type *type);

/* Whether the rule depends on other fields of the event, and the rule for this event if so. */
bool redaction_rule_varies(const struct rule *rule);
struct rule *redaction_rule_for(struct rule *rule, const struct event *event, GString *scratch);

/* The result is `text` itself or in `scratch`. A NULL rule replaces the text. */
struct text redaction_apply(struct redaction *redaction, struct rule *rule, struct text text,
                            GString *scratch);

/* For the labels and descriptions of types. */
struct text redaction_apply_to_label(struct redaction *redaction, struct text text,
                                     GString *scratch);

/* A table of the fields that had text, and what became of it. */
struct report *redaction_report(const struct redaction *redaction);

#endif
