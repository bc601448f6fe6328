/* Points in the life of the process. */
#ifndef PROBES_PHASES_H
#define PROBES_PHASES_H

/* Records a jfrtui.Phase, now. */
void phases_mark(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
