/* Notices when the address of a Klass or Method may have come to mean another. */
#ifndef HOTSPOT_EPOCH_H
#define HOTSPOT_EPOCH_H

#include <jni.h>
#include <stdint.h>

void epoch_start(JavaVM *jvm);
void epoch_stop(void);

/* Addresses are reused after classes are unloaded or redefined, so a cache keyed by Klass* or
 * Method* must take in this number, which changes first. Safe in signal handlers. */
uint64_t metadata_epoch(void);

#endif
