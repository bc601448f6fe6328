/* Asks the user one thing: a line of text, or a choice from a list that narrows as they type. */
#ifndef TUI_DIALOG_H
#define TUI_DIALOG_H

#include "tui/widgets/list.h"

struct dialog;

/* `choice` counts the items in the order they were added. Not called if the user cancels. */
typedef void dialog_answer(void *owner, const char *text, size_t choice);

/* The strings are copied. `hint` shows while the line is empty. */
struct dialog *dialog_new_prompt(const char *title, const char *text, const char *hint,
                                 dialog_answer *answer, void *owner);
struct dialog *dialog_new_menu(const char *title, dialog_answer *answer, void *owner);
void dialog_add_item(struct dialog *dialog, const char *text, const char *remark, bool current);
void dialog_free(struct dialog *dialog);

/* A menu lies over `body`; a prompt takes `line`. */
void dialog_draw(struct dialog *dialog, struct rect body, struct pen line);

/* Once answered or cancelled, frees the dialog and clears `*dialog`. The answer may set it anew. */
void dialog_handle(struct dialog **slot, struct input input);

#endif
