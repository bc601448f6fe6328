/* The JVM's compiler and collector threads, as the CPU probe last listed them. */
#ifndef PROBES_CPU_H
#define PROBES_CPU_H

#include <sys/types.h>

enum { CPU_WORKERS_MAX = 1024 };

/* 0 past the last. For the writer thread. */
pid_t cpu_worker_tid(size_t index);

#endif
