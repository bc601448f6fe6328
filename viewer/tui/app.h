/* The terminal viewer. */
#ifndef TUI_APP_H
#define TUI_APP_H

#include "analysis/model.h"

/* Takes the terminal until the user quits. With `follow`, the model's recording must have been
 * opened to be followed. */
bool app_run(struct model *model, struct selection selection, bool follow, GError **error);

#endif
