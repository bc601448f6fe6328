#include "tui/terminal/theme.h"

#include "output/fit.h"

enum { DEFAULT = -1 };

struct look {
    short foreground, background;
    attr_t attributes;
};

/* The terminal's own background is kept, so text colours are middle tones that can be read on
 * black and on white. Whatever sets a background sets the text's colour too. */
#define TEXT(rich, basic, attributes)                                           \
    {                                                                           \
        {rich, DEFAULT, attributes}, {basic, DEFAULT, attributes}, (attributes) \
    }
#define BOX(rich, basic)                           \
    {                                              \
        {16, rich}, {COLOR_BLACK, basic}, A_NORMAL \
    }

static const struct {
    struct look rich, basic;
    attr_t plain;
} looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = TEXT(DEFAULT, DEFAULT, A_NORMAL),
    [STYLE_STRONG] = TEXT(DEFAULT, DEFAULT, A_BOLD),
    [STYLE_FAINT] = {{244, DEFAULT}, {DEFAULT, DEFAULT, A_DIM}, A_DIM},
    [STYLE_RULE] = {{242, DEFAULT}, {DEFAULT, DEFAULT, A_DIM}, A_DIM},
    [STYLE_ACCENT] = TEXT(32, COLOR_CYAN, A_NORMAL),
    [STYLE_KEY] = TEXT(32, COLOR_CYAN, A_BOLD),
    [STYLE_OWN_CODE] = TEXT(35, COLOR_GREEN, A_BOLD),
    [STYLE_BAR] = {{252, 237}, {COLOR_WHITE, COLOR_BLUE}, A_REVERSE},
    [STYLE_BAR_STRONG] = {{231, 237, A_BOLD},
                          {COLOR_WHITE, COLOR_BLUE, A_BOLD},
                          A_REVERSE | A_BOLD},
    [STYLE_BAR_KEY] = {{117, 237, A_BOLD}, {COLOR_YELLOW, COLOR_BLUE, A_BOLD}, A_REVERSE | A_BOLD},
    [STYLE_CHIP] = {{16, 221}, {COLOR_BLACK, COLOR_YELLOW}, A_BOLD},
    [STYLE_TAB] = {{231, 31, A_BOLD}, {COLOR_BLACK, COLOR_CYAN}, A_BOLD},
    [STYLE_COLUMNS] = TEXT(DEFAULT, DEFAULT, A_BOLD),
    [STYLE_CURSOR] = {{231, 24, A_BOLD}, {DEFAULT, DEFAULT, A_REVERSE}, A_REVERSE},
    [STYLE_CHART_CURSOR] = {{117, 24}, {COLOR_CYAN, COLOR_BLUE}, A_BOLD},
    [STYLE_MATCH] = {{16, 213}, {COLOR_BLACK, COLOR_MAGENTA}, A_UNDERLINE | A_BOLD},
    [STYLE_SEVERE] = TEXT(167, COLOR_RED, A_BOLD),
    [STYLE_WARNING] = TEXT(172, COLOR_YELLOW, A_NORMAL),
    [STYLE_RED] = TEXT(167, COLOR_RED, A_NORMAL),
    [STYLE_ORANGE] = TEXT(172, COLOR_YELLOW, A_NORMAL),
    [STYLE_YELLOW] = TEXT(142, COLOR_YELLOW, A_NORMAL),
    [STYLE_GREEN] = TEXT(71, COLOR_GREEN, A_NORMAL),
    [STYLE_TEAL] = TEXT(37, COLOR_CYAN, A_NORMAL),
    [STYLE_BLUE] = TEXT(68, COLOR_BLUE, A_NORMAL),
    [STYLE_PURPLE] = TEXT(134, COLOR_MAGENTA, A_NORMAL),
    [STYLE_BOX_COMPILED] = BOX(114, COLOR_GREEN),
    [STYLE_BOX_COMPILED_2] = BOX(78, COLOR_GREEN),
    [STYLE_BOX_INLINED] = BOX(116, COLOR_CYAN),
    [STYLE_BOX_INLINED_2] = BOX(80, COLOR_CYAN),
    [STYLE_BOX_INTERPRETED] = BOX(223, COLOR_YELLOW),
    [STYLE_BOX_INTERPRETED_2] = BOX(222, COLOR_YELLOW),
    [STYLE_BOX_NATIVE] = BOX(210, COLOR_RED),
    [STYLE_BOX_NATIVE_2] = BOX(174, COLOR_RED),
    [STYLE_BOX_MACHINE] = BOX(215, COLOR_RED),
    [STYLE_BOX_MACHINE_2] = BOX(209, COLOR_RED),
    [STYLE_BOX_OTHER] = BOX(250, COLOR_WHITE),
    [STYLE_BOX_OTHER_2] = BOX(248, COLOR_WHITE),
};

static const char *const glyphs[][2] = {
    [GLYPH_ELLIPSIS] = {"~", "…"},     [GLYPH_POINTER] = {">", ">"},
    [GLYPH_OPEN] = {"-", "▾"},         [GLYPH_CLOSED] = {"+", "▸"},
    [GLYPH_CRUMB] = {">", "›"},        [GLYPH_AT_LEAST] = {">=", "≥"},
    [GLYPH_DOT] = {"*", "•"},          [GLYPH_ASCENDING] = {"^", "▴"},
    [GLYPH_DESCENDING] = {"v", "▾"},   [GLYPH_HORIZONTAL] = {"-", "─"},
    [GLYPH_VERTICAL] = {"|", "│"},     [GLYPH_TOP_LEFT] = {"+", "┌"},
    [GLYPH_TOP_RIGHT] = {"+", "┐"},    [GLYPH_BOTTOM_LEFT] = {"+", "└"},
    [GLYPH_BOTTOM_RIGHT] = {"+", "┘"}, [GLYPH_CARET] = {"^", "▲"},
    [GLYPH_EDGE] = {"|", "▏"},         [GLYPH_THUMB] = {"#", "┃"},
    [GLYPH_WAITING] = {".", "·"},      [GLYPH_GAP] = {"/", "╱"},
};

static const char *const columns[][9] = {{" ", "_", "_", "-", "-", "=", "=", "#", "#"},
                                         {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
static const char *const bars[][9] = {{" ", ".", ".", ".", ":", ":", ":", "#", "#"},
                                      {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"}};

static bool unicode;
static struct {
    attr_t attributes;
    short pair;
} styles[STYLE_COUNT];

void theme_start(void)
{
    unicode = fit_has_unicode();
    const char *no_colour = g_getenv("NO_COLOR");
    bool coloured = has_colors() && !(no_colour && *no_colour) && start_color() == OK &&
                    use_default_colors() == OK;
    for (int style = 0; style < STYLE_COUNT; style++) {
        /* A direct-colour terminal reads numbers above 7 as red, green and blue. */
        const struct look *look = COLORS == 256 ? &looks[style].rich : &looks[style].basic;
        styles[style].attributes = coloured ? look->attributes : looks[style].plain;
        styles[style].pair = coloured ? style + 1 : 0;
        if (coloured)
            init_pair(styles[style].pair, look->foreground, look->background);
    }
}

void theme_use(enum style style)
{
    attr_set(styles[style].attributes, styles[style].pair, NULL);
}

void theme_restyle(int x, int y, int width, enum style style)
{
    if (width > 0)
        mvchgat(y, x, width, styles[style].attributes, styles[style].pair, NULL);
}

const char *theme_glyph(enum glyph glyph)
{
    return glyphs[glyph][unicode];
}

const char *theme_column(int eighths)
{
    return columns[unicode][CLAMP(eighths, 0, 8)];
}

const char *theme_bar(int eighths)
{
    return bars[unicode][CLAMP(eighths, 0, 8)];
}
