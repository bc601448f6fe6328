/* Pieces of the JDK's types for events inside the JVM. */
#ifndef PROBES_JDK_FIELDS_H
#define PROBES_JDK_FIELDS_H

#include "journal/types.h"

/* Flight Recorder's mark for an int that is not known, which `jfr` prints as N/A. It fills a field
 * that we cannot measure, and without which one of `jfr view`'s views fails. */
#define NOT_AVAILABLE INT32_MIN

/* clang-format off */
#define FIELD_GC_ID {"gcId", &jfr_int, "GC Identifier", .is_unsigned = true}
#define FIELD_SAFEPOINT_ID {"safepointId", &jfr_long, "Safepoint Identifier", .is_unsigned = true}
#define FIELD_COMPILE_ID {"compileId", &jfr_int, "Compilation Identifier"}

/* A pooled type that is one string. */
#define ENUMERATION(type_name, field, text) \
    {.name = (type_name), .label = (text), .simple = true, JFR_FIELDS({field, &jfr_string, text})}
/* clang-format on */

#endif
