/* The page's two pictures. */
#ifndef OUTPUT_EXPORT_HTML_CHARTS_H
#define OUTPUT_EXPORT_HTML_CHARTS_H

#include "analysis/model.h"

#include <stdio.h>

void html_timeline(FILE *out, const struct query *query);
void html_flame(FILE *out, const struct query *query);

#endif
