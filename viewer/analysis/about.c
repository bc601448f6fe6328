/* What must be known before any analysis: when the process started, the recording's settings,
 * and whose code it ran. The earliest chunk tells. */
#include "analysis/code.h"

#include <string.h>

/* The main thread shows itself at once if it does at all. */
enum { MAIN_SEARCH_EVENTS = 100000 };

/* Classes whose main method only starts the real one. */
static const char *const launchers[] = {
    "org.springframework.boot.loader.",
    "com.sun.tools.javac.launcher.",
    "io.quarkus.bootstrap.",
    "org.codehaus.groovy.tools.GroovyStarter",
    "org.codehaus.plexus.classworlds.",
    "org.eclipse.jdt.internal.jarinjarloader.",
    "org.eclipse.equinox.launcher.",
    "sun.launcher.",
    NULL,
};

/* Programs that run other people's code, which is then the code of interest. */
static const char *const containers[] = {
    "clojure.",
    "groovy.",
    "org.apache.catalina.",
    "org.apache.maven.surefire.",
    "org.eclipse.jetty.",
    "org.jboss.modules.",
    "org.junit.",
    "org.testng.",
    "scala.",
    "worker.org.gradle.",
    NULL,
};

/* A main class in com.shop.cli belongs to an application that lives in com.shop. */
static const char *const entry_packages[] = {
    ".app.", ".boot.", ".bootstrap.", ".cli.", ".launcher.", ".main.", ".startup.", NULL,
};

static char *text_of(const struct event *event, const char *field, GString *scratch)
{
    struct text text = event_text(event, type_field(event->type, field), scratch);
    return g_strndup(text.data ? text.data : "", text.length);
}

/* "OpenJDK 17.0.15", from "OpenJDK 64-Bit Server VM (17.0.15+6) for linux-amd64 JRE (...". */
static const char *jvm_title(struct model *model, const char *name, const char *version)
{
    /* JDK 8 gives HotSpot's own number first, and Java's after "JRE". */
    const char *number = strstr(version, "JRE (");
    if (!number)
        number = version;
    const char *bracket = strchr(number, '(');
    if (bracket)
        number = bracket + 1;
    const char *product = strstr(name, "HotSpot") ? "HotSpot" : name;
    g_autofree char *title = g_strdup_printf("%.*s %.*s", (int)strcspn(product, " "), product,
                                             (int)strcspn(number, "+-) "), number);
    return *g_strstrip(title) ? model_intern(model, title) : NULL;
}

static void read_jvm(struct model *model, const struct event *event, GString *scratch)
{
    struct about *about = &model->about;
    int64_t start_ns = event_time_ns(event, type_field(event->type, "jvmStartTime"));
    if (start_ns > 0 && start_ns <= recording_end_ns(model->recording)) {
        about->origin_ns = start_ns;
        about->origin_is_process = true;
    }

    g_autofree char *name = text_of(event, "jvmName", scratch);
    g_autofree char *version = text_of(event, "jvmVersion", scratch);
    about->jvm = jvm_title(model, name, version);

    /* "module/com.shop.App arguments" or "path/shop.jar arguments". */
    g_autofree char *command = text_of(event, "javaArguments", scratch);
    command[strcspn(command, " ")] = '\0';
    const char *program = command;
    for (const char *at = command; *at; at++)
        if (*at == '/' || *at == '\\')
            program = at + 1;
    if (*program && *program != '<') /* `share` puts a placeholder for a jar */
        about->main_class = model_intern(model, program);
}

static void read_setting(struct model *model, const struct event *event, GString *scratch)
{
    const struct type *type = schema_find_id(chunk_schema(event->chunk),
                                             event_integer(event, type_field(event->type, "id")));
    if (!type)
        return;
    g_autofree char *name = text_of(event, "name", scratch);
    g_hash_table_insert(model->settings, g_strconcat(type->name, "#", name, NULL),
                        text_of(event, "value", scratch));
}

/* Datadog's sampler states its period in an event of its own. */
static void read_datadog_config(struct model *model, const struct event *event)
{
    int64_t period_ns = event_span_ns(event, type_field(event->type, "wallInterval"));
    g_hash_table_insert(model->settings, g_strdup("jdk.ExecutionSample#wall"),
                        g_strdup_printf("%" G_GINT64_FORMAT, period_ns));
}

static const char *real_main_in(const struct recording *recording, const struct stack *stack)
{
    for (uint32_t i = stack->frame_count; i-- > 0;) {
        const struct method *method =
            recording_method(recording, recording_frame(recording, stack->frame_ids[i])->method_id);
        bool is_entry = !strcmp(method->name, "main") &&
                        (!strcmp(method->descriptor, "([Ljava/lang/String;)V") ||
                         !strcmp(method->descriptor, "()V"));
        if (is_entry && !has_any_prefix(method->class_name, launchers))
            return method->class_name;
    }
    return NULL;
}

/* async-profiler can give the main thread the name that it takes once main has returned. */
static const char *find_real_main(struct chunk *chunk, const char **thread)
{
    const struct recording *recording = chunk_recording(chunk);
    const struct schema *schema = chunk_schema(chunk);
    chunk_rewind(chunk);
    for (uint32_t i = 0; i < schema->type_count; i++) {
        const struct type *type = &schema->types[i];
        /* A program's own events are many, and the JVM's are enough. */
        bool built_in = g_str_has_prefix(type->name, "jdk.") ||
                        g_str_has_prefix(type->name, "jfrtui.") ||
                        g_str_has_prefix(type->name, "profiler.");
        if (type->kind == JFR_EVENT && type->stack && type->thread && built_in)
            chunk_want(chunk, type);
    }
    struct event event;
    for (int i = 0; i < MAIN_SEARCH_EVENTS && chunk_next(chunk, &event); i++) {
        const char *runner = recording_thread(recording, event_thread(&event))->name;
        if (strcmp(runner, "main") != 0 && strcmp(runner, "DestroyJavaVM") != 0)
            continue;
        const char *name = real_main_in(recording, recording_stack(recording, event_stack(&event)));
        if (name) {
            *thread = runner;
            return name;
        }
    }
    return NULL;
}

static bool is_real_main(const char *program)
{
    return program && !g_str_has_suffix(program, ".jar") && !g_str_has_suffix(program, ".war") &&
           !has_any_prefix(program, launchers);
}

static void derive_app_prefix(struct model *model)
{
    const char *name = model->about.main_class;
    const char *last_dot = strrchr(name, '.');
    char *prefix = g_strndup(name, last_dot ? (size_t)(last_dot - name) + 1 : 0);
    for (const char *const *entry = entry_packages; *entry; entry++) {
        if (!g_str_has_suffix(prefix, *entry))
            continue;
        char *dot = prefix + strlen(prefix) - strlen(*entry);
        if (strchr(prefix, '.') < dot) /* two parts must remain: "com." is nobody's */
            dot[1] = '\0';
        break;
    }
    model->app_prefixes = g_new0(char *, 2);
    model->app_prefixes[0] = prefix;
    model->about.app_prefix = prefix;
}

static size_t earliest_chunk(const struct recording *recording)
{
    size_t earliest = 0;
    for (size_t i = 1; i < recording_chunk_count(recording); i++)
        if (recording_chunk(recording, i)->start_ns <
            recording_chunk(recording, earliest)->start_ns)
            earliest = i;
    return earliest;
}

static void read_chunk(struct model *model, struct chunk *chunk)
{
    const struct schema *schema = chunk_schema(chunk);
    const struct type *jvm = schema_find(schema, "jdk.JVMInformation");
    const struct type *setting = schema_find(schema, "jdk.ActiveSetting");
    chunk_want(chunk, jvm);
    chunk_want(chunk, setting);
    chunk_want(chunk, schema_find(schema, "datadog.DatadogProfilerConfig"));
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (struct event event; chunk_next(chunk, &event);) {
        if (event.type == jvm)
            read_jvm(model, &event, scratch);
        else if (event.type == setting)
            read_setting(model, &event, scratch);
        else
            read_datadog_config(model, &event);
    }
    bool is_known = is_real_main(model->about.main_class);
    if (!is_known || schema_find(schema, "profiler.Log")) {
        const char *real = find_real_main(chunk, &model->about.main_thread);
        if (real && !is_known)
            model->about.main_class = real;
    }
}

void about_read(struct model *model)
{
    struct recording *recording = model->recording;
    struct about *about = &model->about;
    about->origin_ns = recording_start_ns(recording);
    about->main_thread = "main";
    for (size_t i = 0; i < recording_event_type_count(recording); i++)
        about->ours |= g_str_has_prefix(recording_event_type(recording, i)->name, "jfrtui.");

    if (recording_chunk_count(recording) > 0) {
        struct chunk *chunk = chunk_open(recording, earliest_chunk(recording));
        read_chunk(model, chunk);
        chunk_close(chunk);
    }
    if (!model->app_prefixes && is_real_main(about->main_class) &&
        !has_any_prefix(about->main_class, containers))
        derive_app_prefix(model);

    about->begin_ns = model_relative_ns(model, recording_start_ns(recording));
    about->end_ns = MAX(model_relative_ns(model, recording_end_ns(recording)), about->begin_ns + 1);
}
