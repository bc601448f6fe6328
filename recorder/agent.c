/* The agent's life cycle: one recording at a time, begun at launch or by attaching. */
#include "hotspot/epoch.h"
#include "hotspot/self_check.h"
#include "hotspot/vm.h"
#include "journal/stacks.h"
#include "journal/worker.h"
#include "journal/writer.h"
#include "probes/probes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Held for each step of the probes. */
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
static enum { IDLE, PREPARED, STARTED } state;
static const char *why_no_internals;
static pid_t recording_process;
static bool finish_requested;
static struct worker finisher;

static void start_probes(JNIEnv *jni)
{
    enum { LOCAL_REFERENCES = 64 };
    vm_start();
    if (vm_internals)
        why_no_internals = self_check(jni);
    if (vm_internals)
        epoch_start(session.jvm);
    else
        probe_warn("internals",
                   "%s: recording exceptions and depth through plain JVMTI, and no deoptimizations "
                   "or safepoints",
                   why_no_internals);
    for (const struct probe *const *probe = probes; *probe; probe++) {
        if ((*probe)->start && (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) == JNI_OK) {
            (*probe)->start(jni);
            (*jni)->ExceptionClear(jni);
            (*jni)->PopLocalFrame(jni, NULL);
        }
    }
    state = STARTED;
}

static void tick_probes(int64_t now)
{
    for (const struct probe *const *probe = probes; *probe; probe++)
        if ((*probe)->tick)
            (*probe)->tick(now);
}

/* `jni` is NULL when the process is exiting. */
static void end_recording(JNIEnv *jni)
{
    if (state == STARTED) {
        for (size_t i = probe_count; i-- > 0;)
            if (probes[i]->stop)
                probes[i]->stop(jni);
        tick_probes(journal_now());
        if (jni && vm_internals)
            epoch_stop();
    }
    if (state != IDLE)
        writer_close();
    state = IDLE;
}

static void on_tick(int64_t now)
{
    if (pthread_mutex_trylock(&changing))
        return;
    if (state == STARTED)
        tick_probes(now);
    pthread_mutex_unlock(&changing);
}

/* Undoing the patches needs a Java thread, which the writer must never become: it has to go on
 * writing during a safepoint. */
static void *finish(void *worker)
{
    JNIEnv *jni;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_6, "jfrtui finisher"};
    pthread_mutex_lock(&changing);
    finish_requested = state == PREPARED;
    if (state == STARTED &&
        (*session.jvm)->AttachCurrentThreadAsDaemon(session.jvm, (void **)&jni, &arguments) ==
            JNI_OK) {
        end_recording(jni);
        (*session.jvm)->DetachCurrentThread(session.jvm);
    }
    pthread_mutex_unlock(&changing);
    return NULL;
}

static void on_finish(void)
{
    if (worker_stop(&finisher))
        worker_start(&finisher, "jfrtui finisher", finish);
}

static void on_file_error(const char *path, int error)
{
    probe_print("cannot write %s: %s; the program runs on unrecorded", path, strerror(error));
}

static void JNICALL on_vm_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    pthread_mutex_lock(&changing);
    start_probes(jni);
    if (finish_requested)
        end_recording(jni);
    pthread_mutex_unlock(&changing);
}

static void JNICALL on_vm_death(jvmtiEnv *jvmti, JNIEnv *jni)
{
    pthread_mutex_lock(&changing);
    session.exit_jni = jni;
    end_recording(NULL);
    pthread_mutex_unlock(&changing);
}

/* Native code can call exit without telling the JVM. A forked child has no writer to wait for. */
static void __attribute__((destructor)) on_process_exit(void)
{
    if (recording_process == getpid() && pthread_mutex_trylock(&changing) == 0) {
        end_recording(NULL);
        pthread_mutex_unlock(&changing);
    }
}

/* Gives 0 or a negative errno. */
static int begin_recording(JavaVM *jvm, const struct options *options, bool attached)
{
    static jvmtiEnv *jvmti;
    session = (struct session){jvm, *options, attached};
    finish_requested = false;
    why_no_internals = vm_open(jvm, options->internals);
    stacks_configure(options->frames, options->check);
    int error = writer_open(&(struct writer_plan){
        .file = session.options.file,
        .max_bytes = options->max_bytes,
        .duration_ns = options->duration_ns,
        .from_launch = !attached,
        .tick = on_tick,
        .finish = on_finish,
        .failed = on_file_error,
    });
    if (error)
        return error;

    recording_process = getpid();
    probe_jvmti(&jvmti, NULL, &(jvmtiEventCallbacks){.VMInit = on_vm_init, .VMDeath = on_vm_death});
    probe_event(jvmti, JVMTI_EVENT_VM_INIT, !attached);
    probe_event(jvmti, JVMTI_EVENT_VM_DEATH, true);
    for (const struct probe *const *probe = probes; *probe; probe++)
        if ((*probe)->prepare)
            (*probe)->prepare();
    state = PREPARED;
    return 0;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *jvm, char *text, void *reserved)
{
    struct options options;
    char message[OPTION_ERROR_BYTES];
    if (!options_parse(text, &options, message)) {
        probe_print("%s", message);
        /* Returning an error would have the JVM add lines of its own on standard output. */
        _exit(EXIT_FAILURE);
    }
    pthread_mutex_lock(&changing);
    int error = 0;
    if (state != IDLE)
        probe_print("already recording to %s, so not to %s", writer_path(), options.file);
    else if (!vm_connect(jvm))
        probe_print("this JVM has no JVMTI; the program runs on unrecorded");
    else if ((error = begin_recording(jvm, &options, false)))
        on_file_error(options.file, -error);
    pthread_mutex_unlock(&changing);
    return JNI_OK;
}

/* A JVM accepts an attach a little before it can serve one. */
static bool await_jvm(JavaVM *jvm)
{
    enum { TRIES = 500, PAUSE_US = 10000 };
    for (int i = 0; i < TRIES && !vm_connect(jvm); i++)
        usleep(PAUSE_US);
    return vm_connect(jvm);
}

static enum attach_status attach(JavaVM *jvm, JNIEnv *jni, const char *text)
{
    if (text && strcmp(text, OPTIONS_STOP) == 0) {
        if (state == IDLE)
            return ATTACH_NOT_RECORDING;
        end_recording(jni);
        return ATTACH_DONE;
    }
    struct options options;
    char message[OPTION_ERROR_BYTES];
    if (!options_parse(text, &options, message)) {
        probe_print("%s", message);
        return ATTACH_WRONG_OPTION;
    }
    if (state != IDLE)
        return ATTACH_ALREADY_RECORDING;
    if (options.depth == DEPTH_EXACT) {
        probe_print("depth=exact must see each class as it loads, so it cannot be attached");
        return ATTACH_NEEDS_LAUNCH;
    }
    int error = begin_recording(jvm, &options, true);
    if (error)
        return ATTACH_FILE_ERROR - error;
    start_probes(jni);
    writer_sync();
    return ATTACH_DONE;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *jvm, char *text, void *reserved)
{
    JNIEnv *jni;
    if ((*jvm)->GetEnv(jvm, (void **)&jni, JNI_VERSION_1_6) != JNI_OK)
        return JNI_ERR;
    if (!await_jvm(jvm))
        return ATTACH_STILL_STARTING;
    pthread_mutex_lock(&changing);
    enum attach_status status = attach(jvm, jni, text);
    pthread_mutex_unlock(&changing);
    return status;
}
