/* The JVM's own threads, which JVMTI does not announce: the VM thread, compilers and collectors. */
#ifndef JOURNAL_JVM_THREADS_H
#define JOURNAL_JVM_THREADS_H

#include "journal/journal.h"

/* The key of the calling thread, under the name that the system has for it. */
uint64_t jvm_thread_key(struct lane *lane);

#endif
