/* The types and fields that several probes share. All are declared when the journal opens. */
#ifndef JOURNAL_TYPES_H
#define JOURNAL_TYPES_H

#include <jfr/type.h>

/* A class loader has two pooled fields: its class, and its name as a symbol. */
extern struct jfr_type type_thread, type_symbol, type_class_loader, type_package, type_class,
    type_method, type_frame_type, type_stack_frame, type_stack_trace;

/* startTime, thrownClass, stackTrace, count */
extern struct jfr_type event_exception_count;
/* startTime, eventThread, stackTrace, depth, exact */
extern struct jfr_type event_max_stack_depth;
/* startTime, probe, text */
extern struct jfr_type event_notice;
/* startTime, duration, probe */
extern struct jfr_type event_gap;
/* startTime, amount, total, events */
extern struct jfr_type event_data_loss;
/* startTime, id, name, value */
extern struct jfr_type event_active_setting;

/* Ends in NULL. */
extern struct jfr_type *const shared_types[];

/* clang-format off */
#define CATEGORY(...) .category = (const char *const[]){__VA_ARGS__, NULL}
#define FIELD_POOLED(name, type, label) {name, &(type), label, .pooled = true}
#define FIELD_START_TIME {"startTime", &jfr_long, "Start Time", .unit = JFR_TIMESTAMP_TICKS}
#define FIELD_DURATION {"duration", &jfr_long, "Duration", .unit = JFR_TIMESPAN_TICKS}
#define FIELD_EVENT_THREAD FIELD_POOLED("eventThread", type_thread, "Event Thread")
#define FIELD_STACK_TRACE FIELD_POOLED("stackTrace", type_stack_trace, "Stack Trace")
/* clang-format on */

#endif
