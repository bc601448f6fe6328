/* How each kind of thing looks: with 256 colours, 8 or none, in UTF-8 or ASCII. */
#ifndef TUI_THEME_H
#define TUI_THEME_H

#include <curses.h>
#include <stdbool.h>

enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_RULE,
    STYLE_ACCENT,
    STYLE_KEY,
    STYLE_OWN_CODE,
    STYLE_BAR,
    STYLE_BAR_STRONG,
    STYLE_BAR_KEY,
    STYLE_CHIP,
    STYLE_TAB,
    STYLE_COLUMNS,
    STYLE_CURSOR,
    STYLE_CHART_CURSOR,
    STYLE_MATCH,
    STYLE_SEVERE,
    STYLE_WARNING,
    STYLE_RED,
    STYLE_ORANGE,
    STYLE_YELLOW,
    STYLE_GREEN,
    STYLE_TEAL,
    STYLE_BLUE,
    STYLE_PURPLE,
    /* Boxes of the flame graph. Each has a second shade, which follows it. */
    STYLE_BOX_COMPILED,
    STYLE_BOX_COMPILED_2,
    STYLE_BOX_INLINED,
    STYLE_BOX_INLINED_2,
    STYLE_BOX_INTERPRETED,
    STYLE_BOX_INTERPRETED_2,
    STYLE_BOX_NATIVE,
    STYLE_BOX_NATIVE_2,
    STYLE_BOX_MACHINE,
    STYLE_BOX_MACHINE_2,
    STYLE_BOX_OTHER,
    STYLE_BOX_OTHER_2,
    STYLE_COUNT
};

enum glyph {
    GLYPH_ELLIPSIS,
    GLYPH_POINTER,
    GLYPH_OPEN,
    GLYPH_CLOSED,
    GLYPH_CRUMB,
    GLYPH_AT_LEAST,
    GLYPH_DOT,
    GLYPH_ASCENDING,
    GLYPH_DESCENDING,
    GLYPH_HORIZONTAL,
    GLYPH_VERTICAL,
    GLYPH_TOP_LEFT,
    GLYPH_TOP_RIGHT,
    GLYPH_BOTTOM_LEFT,
    GLYPH_BOTTOM_RIGHT,
    GLYPH_CARET,
    GLYPH_EDGE,
    GLYPH_THUMB,
    GLYPH_WAITING,
    GLYPH_GAP,
};

/* Called once ncurses runs. */
void theme_start(void);

/* Makes what is drawn next look like `style`. */
void theme_use(enum style style);

/* Gives `width` cells that are already drawn the look of `style`. */
void theme_restyle(int x, int y, int width, enum style style);

const char *theme_glyph(enum glyph glyph);

/* A cell filled by 0 to 8 eighths, from below or from the left. */
const char *theme_column(int eighths);
const char *theme_bar(int eighths);

#endif
