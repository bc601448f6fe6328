/* Carries out a treatment on one text. */
#ifndef SHARE_MASKS_H
#define SHARE_MASKS_H

#include "reader/value.h"
#include "share/harmless.h"

/* May be used by several threads at once. Each has its own random key for placeholders. */
struct masks;

struct masks *masks_new(void);
void masks_free(struct masks *masks);

/* The result is `text` itself or in `scratch`. Null and empty texts stay as they are. */
struct text masks_apply(const struct masks *masks, enum treatment treatment, struct text text,
                        GString *scratch);

/* Whether a property or variable of this name probably holds a credential. */
bool masks_names_secret(const struct masks *masks, struct text name);

#endif
