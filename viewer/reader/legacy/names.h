/* Today's names for what format 0.9 declares. Each returns NULL if there is none. */
#ifndef READER_LEGACY_NAMES_H
#define READER_LEGACY_NAMES_H

const char *current_event_name(const char *path);
const char *current_pool_name(const char *name);

/* `type` is today's name of the type that has the field. */
const char *current_field_name(const char *type, const char *name);

#endif
