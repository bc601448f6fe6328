#include "journal/types.h"

/* Some readers take these fields by position, so they keep the JDK's order. */

struct jfr_type type_thread = {
    .name = "java.lang.Thread",
    .label = "Thread",
    JFR_FIELDS({"osName", &jfr_string, "OS Thread Name"}, {"osThreadId", &jfr_long, "OS Thread Id"},
               {"javaName", &jfr_string, "Java Thread Name"},
               {"javaThreadId", &jfr_long, "Java Thread Id"}, {"virtual", &jfr_boolean, "Virtual"}),
};

struct jfr_type type_symbol = {
    .name = "jdk.types.Symbol",
    .label = "Symbol",
    .simple = true,
    JFR_FIELDS({"string", &jfr_string, "String"}),
};

struct jfr_type type_class_loader = {
    .name = "jdk.types.ClassLoader",
    .label = "Java Class Loader",
    JFR_FIELDS(FIELD_POOLED("type", type_class, "Type"), FIELD_POOLED("name", type_symbol, "Name")),
};

struct jfr_type type_package = {
    .name = "jdk.types.Package",
    .label = "Package",
    JFR_FIELDS(FIELD_POOLED("name", type_symbol, "Name")),
};

struct jfr_type type_class = {
    .name = "java.lang.Class",
    .label = "Java Class",
    JFR_FIELDS(FIELD_POOLED("classLoader", type_class_loader, "Class Loader"),
               FIELD_POOLED("name", type_symbol, "Name"),
               FIELD_POOLED("package", type_package, "Package"),
               {"modifiers", &jfr_int, "Access Modifiers"}, {"hidden", &jfr_boolean, "Hidden"}),
};

struct jfr_type type_method = {
    .name = "jdk.types.Method",
    .label = "Java Method",
    JFR_FIELDS(FIELD_POOLED("type", type_class, "Type"), FIELD_POOLED("name", type_symbol, "Name"),
               FIELD_POOLED("descriptor", type_symbol, "Descriptor"),
               {"modifiers", &jfr_int, "Access Modifiers"}, {"hidden", &jfr_boolean, "Hidden"}),
};

struct jfr_type type_frame_type = {
    .name = "jdk.types.FrameType",
    .label = "Frame Type",
    .simple = true,
    JFR_FIELDS({"description", &jfr_string, "Description"}),
};

struct jfr_type type_stack_frame = {
    .name = "jdk.types.StackFrame",
    JFR_FIELDS(FIELD_POOLED("method", type_method, "Java Method"),
               {"lineNumber", &jfr_int, "Line Number"},
               {"bytecodeIndex", &jfr_int, "Bytecode Index"},
               FIELD_POOLED("type", type_frame_type, "Frame Type")),
};

struct jfr_type type_stack_trace = {
    .name = "jdk.types.StackTrace",
    .label = "Stack Trace",
    JFR_FIELDS({"truncated", &jfr_boolean, "Truncated"},
               {"frames", &type_stack_frame, "Stack Frames", .array = true}),
};

struct jfr_type event_exception_count = {
    .name = "jfrtui.ExceptionCount",
    .kind = JFR_EVENT,
    .label = "Exception Count",
    .description = "Exceptions that were counted but not written singly",
    CATEGORY("Java Application"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_POOLED("thrownClass", type_class, "Class"),
               FIELD_STACK_TRACE, {"count", &jfr_long, "Count"}),
};

struct jfr_type event_max_stack_depth = {
    .name = "jfrtui.MaxStackDepth",
    .kind = JFR_EVENT,
    .label = "Maximum Stack Depth",
    .description = "The deepest stack of a thread so far, with all its frames",
    CATEGORY("Java Application"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD, FIELD_STACK_TRACE,
               {"depth", &jfr_int, "Depth"},
               {"exact", &jfr_boolean, "Exact", "Every call was counted, so none went deeper"}),
};

struct jfr_type event_notice = {
    .name = "jfrtui.Notice",
    .kind = JFR_EVENT,
    .label = "Notice",
    .description = "A probe is off, or its numbers are lower bounds",
    CATEGORY("Flight Recorder"),
    JFR_FIELDS(FIELD_START_TIME, {"probe", &jfr_string, "Probe"}, {"text", &jfr_string, "Text"}),
};

struct jfr_type event_gap = {
    .name = "jfrtui.Gap",
    .kind = JFR_EVENT,
    .label = "Gap",
    .description = "A time of which a probe saw nothing, or whose chunks were dropped",
    CATEGORY("Flight Recorder"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_DURATION, {"probe", &jfr_string, "Probe"}),
};

struct jfr_type event_data_loss = {
    .name = "jdk.DataLoss",
    .kind = JFR_EVENT,
    .label = "Data Loss",
    .description = "Data that did not fit in the agent's buffers",
    CATEGORY("Flight Recorder"),
    JFR_FIELDS(FIELD_START_TIME,
               {"amount", &jfr_long, "Amount", .unit = JFR_BYTES, .is_unsigned = true},
               {"total", &jfr_long, "Total", .unit = JFR_BYTES, .is_unsigned = true},
               {"events", &jfr_long, "Events"}),
};

struct jfr_type event_active_setting = {
    .name = "jdk.ActiveSetting",
    .kind = JFR_EVENT,
    .label = "Recording Setting",
    CATEGORY("Flight Recorder"),
    JFR_FIELDS(FIELD_START_TIME, {"id", &jfr_long, "Event Id"},
               {"name", &jfr_string, "Setting Name"}, {"value", &jfr_string, "Setting Value"}),
};

struct jfr_type *const shared_types[] = {
    &type_thread,      &type_symbol,           &type_class_loader,     &type_package,
    &type_class,       &type_method,           &type_frame_type,       &type_stack_frame,
    &type_stack_trace, &event_exception_count, &event_max_stack_depth, &event_notice,
    &event_gap,        &event_data_loss,       &event_active_setting,  NULL,
};
