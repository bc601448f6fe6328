/* The page's style sheet and script. */
#ifndef OUTPUT_EXPORT_HTML_ASSETS_H
#define OUTPUT_EXPORT_HTML_ASSETS_H

extern const char html_style[];
extern const char html_script[];

#endif
