/* Marks the moment at which a port is first listened on, by wrapping the JDK's native methods as
 * the JVM binds them. That happens once, so it works only from the launch. */
#include "probes/phases.h"
#include "probes/probe.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* A program that keeps opening ports is past its start-up. */
enum { PORTS_MAX = 16 };

typedef void JNICALL channel_listen(JNIEnv *jni, jclass net, jobject descriptor, jint backlog);
typedef void JNICALL socket_listen(JNIEnv *jni, jobject socket, jint backlog);

static jvmtiEnv *jvmti;
static atomic_bool recording;
static channel_listen *jdk_channel_listen;
static socket_listen *jdk_socket_listen;

static bool is_new(in_port_t port)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static in_port_t ports[PORTS_MAX];
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < PORTS_MAX && ports[i] && ports[i] != port)
        i++;
    bool unseen = i < PORTS_MAX && !ports[i];
    if (unseen)
        ports[i] = port;
    pthread_mutex_unlock(&lock);
    return unseen;
}

static jfieldID fd_field(JNIEnv *jni, jobject object, const char *type)
{
    jfieldID field = (*jni)->GetFieldID(jni, (*jni)->GetObjectClass(jni, object), "fd", type);
    if (!field)
        (*jni)->ExceptionClear(jni);
    return field;
}

static void mark_port(JNIEnv *jni, jobject descriptor)
{
    jfieldID field = descriptor ? fd_field(jni, descriptor, "I") : NULL;
    struct sockaddr_in6 address = {0}; /* IPv4 has its family and port in the same places */
    socklen_t size = sizeof address;
    if (field &&
        getsockname((*jni)->GetIntField(jni, descriptor, field), (struct sockaddr *)&address,
                    &size) == 0 &&
        (address.sin6_family == AF_INET || address.sin6_family == AF_INET6) &&
        is_new(address.sin6_port))
        phases_mark("listening on %d", ntohs(address.sin6_port));
}

static void JNICALL on_channel_listen(JNIEnv *jni, jclass net, jobject descriptor, jint backlog)
{
    jdk_channel_listen(jni, net, descriptor, backlog);
    if (recording && !(*jni)->ExceptionCheck(jni))
        mark_port(jni, descriptor);
}

static void JNICALL on_socket_listen(JNIEnv *jni, jobject socket, jint backlog)
{
    jdk_socket_listen(jni, socket, backlog);
    if (!recording || (*jni)->ExceptionCheck(jni))
        return;
    jfieldID field = fd_field(jni, socket, "Ljava/io/FileDescriptor;");
    if (field)
        mark_port(jni, (*jni)->GetObjectField(jni, socket, field));
}

static bool text_equals(char *text, const char *expected)
{
    bool equal = text && strcmp(text, expected) == 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)text);
    return equal;
}

static bool is_declared_as(JNIEnv *jni, jmethodID method, const char *holder,
                           const char *descriptor)
{
    jclass klass;
    char *text = NULL;
    (*jvmti)->GetMethodName(jvmti, method, NULL, &text, NULL);
    if (!text_equals(text, descriptor) ||
        (*jvmti)->GetMethodDeclaringClass(jvmti, method, &klass) != JVMTI_ERROR_NONE)
        return false;
    text = NULL;
    (*jvmti)->GetClassSignature(jvmti, klass, &text, NULL);
    (*jni)->DeleteLocalRef(jni, klass);
    return text_equals(text, holder);
}

static void JNICALL on_bind(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                            void *address, void **new_address)
{
    char *name;
    if (!jni || (*env)->GetMethodName(env, method, &name, NULL, NULL) != JVMTI_ERROR_NONE)
        return;
    if (strcmp(name, "listen") == 0 && address != (void *)on_channel_listen &&
        is_declared_as(jni, method, "Lsun/nio/ch/Net;", "(Ljava/io/FileDescriptor;I)V")) {
        jdk_channel_listen = (channel_listen *)address;
        *new_address = (void *)on_channel_listen;
    } else if (strcmp(name, "socketListen") == 0 && address != (void *)on_socket_listen &&
               is_declared_as(jni, method, "Ljava/net/PlainSocketImpl;", "(I)V")) {
        jdk_socket_listen = (socket_listen *)address;
        *new_address = (void *)on_socket_listen;
    }
    (*env)->Deallocate(env, (unsigned char *)name);
}

static void start(JNIEnv *jni)
{
    recording =
        !session.attached &&
        probe_jvmti(&jvmti, &(jvmtiCapabilities){.can_generate_native_method_bind_events = 1},
                    &(jvmtiEventCallbacks){.NativeMethodBind = on_bind}) &&
        probe_event(jvmti, JVMTI_EVENT_NATIVE_METHOD_BIND, true);
}

static void stop(JNIEnv *jni)
{
    if (atomic_exchange(&recording, false) && jni)
        probe_event(jvmti, JVMTI_EVENT_NATIVE_METHOD_BIND, false);
}

const struct probe listening_probe = {.start = start, .stop = stop};
