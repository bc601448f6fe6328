/* The native half of NativeStacks: Java calls C, which calls Java, which calls C again. */
#include <jni.h>

#define KEEP_FRAME() __asm__ volatile("" ::: "memory") /* no tail call */

JNIEXPORT void Java_NativeStacks_down(JNIEnv *jni, jclass klass, jstring method);
JNIEXPORT void Java_NativeStacks_spin(JNIEnv *jni, jclass klass, jboolean undescribed);

static __attribute__((noinline)) void call_java(JNIEnv *jni, jclass klass, jstring method)
{
    const char *name = (*jni)->GetStringUTFChars(jni, method, NULL);
    (*jni)->CallStaticVoidMethod(jni, klass, (*jni)->GetStaticMethodID(jni, klass, name, "()V"));
    (*jni)->ReleaseStringUTFChars(jni, method, name);
}

void Java_NativeStacks_down(JNIEnv *jni, jclass klass, jstring method)
{
    call_java(jni, klass, method);
    KEEP_FRAME();
}

static __attribute__((noinline)) void burn(void)
{
    for (volatile int i = 0; i < 1000000; i++)
        continue;
}

/* Assembly without unwind information, as some codecs have. */
void burn_undescribed(void);
#ifdef __x86_64__
__asm__(".pushsection .text\n"
        ".globl burn_undescribed\n"
        ".hidden burn_undescribed\n"
        ".type burn_undescribed, @function\n"
        "burn_undescribed: push %rbx; mov $1000000, %ebx\n"
        "1: dec %ebx; jnz 1b; pop %rbx; ret\n"
        ".size burn_undescribed, . - burn_undescribed\n"
        ".popsection");
#else
void burn_undescribed(void)
{
    burn();
}
#endif

void Java_NativeStacks_spin(JNIEnv *jni, jclass klass, jboolean undescribed)
{
    if (undescribed)
        burn_undescribed();
    else
        burn();
    KEEP_FRAME();
}
