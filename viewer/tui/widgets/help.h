/* The help, made from the table of keys. */
#ifndef TUI_HELP_H
#define TUI_HELP_H

#include "tui/terminal/paint.h"

/* Draws it over `area`, from line `*scroll`, which it keeps within bounds. */
void help_draw(struct rect area, int *scroll);

#endif
