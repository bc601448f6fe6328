/* Stacks in the collapsed form that flame graph tools read: "outer;inner WEIGHT". */
#ifndef OUTPUT_EXPORT_COLLAPSED_H
#define OUTPUT_EXPORT_COLLAPSED_H

#include "analysis/model.h"

#include <stdio.h>

void export_collapsed(FILE *out, const struct query *query);

#endif
