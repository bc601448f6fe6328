#include "output/export/html.h"

#include "analysis/findings.h"
#include "analysis/stack.h"
#include "analysis/units.h"
#include "output/export/html_assets.h"
#include "output/export/html_charts.h"
#include "output/export/markup.h"

enum { MOST_TYPES = 30, MOST_ROWS = 15, MOST_FRAMES = 40 };

static void write_head(FILE *out, const struct query *query, const char *title)
{
    /* The policy lets the browser run our script, and nothing else be run or fetched. */
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize digest_size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)html_script, -1);
    g_checksum_get_digest(checksum, digest, &digest_size);
    g_autofree char *hash = g_base64_encode(digest, digest_size);
    fprintf(out,
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
            "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
            "<meta name=viewport content=\"width=device-width\">\n<link rel=icon href=\"data:,\">\n"
            "<style>\n%s</style>\n",
            hash, html_style);

    const struct about *about = model_about(query->model);
    g_autofree char *selection = selection_describe(&query->selection);
    markup(out, "<title>%s</title>\n<h1>%s</h1>\n<p class=faint>%s", title, title,
           as_duration((double)about->end_ns - (double)about->begin_ns).text);
    const char *facts[] = {about->jvm, about->main_class, selection};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (facts[i] && *facts[i])
            markup(out, " &middot; %s", facts[i]);
    fputs("</p>\n", out);
}

static void write_notes(FILE *out, const GPtrArray *notes)
{
    for (guint i = 0; i < notes->len; i++)
        markup(out, "<p class=note>%s</p>\n", (const char *)notes->pdata[i]);
}

static void write_findings(FILE *out, const struct query *query)
{
    static const char *const severities[] = {
        [SEVERITY_NOTE] = "remark", [SEVERITY_WARNING] = "warning", [SEVERITY_SERIOUS] = "serious"};
    struct overview *overview = overview_build(query);
    fputs("<h2>Findings</h2>\n", out);
    if (overview->findings->len == 0)
        fputs("<p>Nothing here calls for attention.</p>\n", out);
    for (guint i = 0; i < overview->findings->len; i++) {
        const struct finding *finding = overview->findings->pdata[i];
        const char *severity = severities[finding->severity];
        markup(out, "<p class=\"finding %s\" title=%s><span>%s</span>%s<small>%s</small></p>\n",
               severity, severity, finding->when ? finding->when : "", finding->text,
               finding->detail ? finding->detail : "");
    }
    write_notes(out, overview->notes);
    if (overview->startup)
        markup(out, "<p style=\"white-space:pre-wrap\"><b>Start-up</b>   %s</p>\n",
               overview->startup);
    overview_free(overview);
}

static void write_cell(FILE *out, const char *tag, const struct column *column, const char *text)
{
    const char *look = column->kind == COLUMN_CODE && *tag != 'h' ? "code"
                       : column_is_text(column)                   ? "text"
                                                                  : "number";
    if (!column->data_only)
        markup(out, "<t%s class=%s>%s", tag, look, text);
}

static void write_view(FILE *out, const struct query *query, const char *title, const char *view)
{
    struct report *report = view_find(view)->build(query, 0);
    const struct table *table = report_table(report, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    if (table->rows->len > 0) {
        markup(out, "<h2>%s</h2>\n<p>%s</p>\n", title, report->headline ? report->headline : "");
        write_notes(out, report->notes);
        fputs("<table><tr>", out);
        for (size_t i = 0; i < table->column_count; i++)
            write_cell(out, "h", &table->columns[i], table->columns[i].title);
        for (guint row = 0; row < MIN(table->rows->len, MOST_ROWS); row++) {
            fputs("\n<tr>", out);
            for (size_t i = 0; i < table->column_count; i++) {
                cell_format(g_string_truncate(text, 0), &table->columns[i],
                            &table_row(table, row)->cells[i]);
                write_cell(out, "d", &table->columns[i], text->str);
            }
        }
        fputs("</table>\n", out);
    }
    report_free(report);
}

static void write_rest(FILE *out, guint count, guint shown, const char *noun)
{
    if (count > shown)
        markup(out, "<p class=faint>and %s more</p>\n", as_plural(count - shown, noun).text);
}

static void write_stack(FILE *out, struct model *model, const struct row *row)
{
    g_autoptr(GArray) lines = stack_lines(model, row->stack, row->thrown_class);
    for (guint i = 0; i < MIN(lines->len, MOST_FRAMES); i++) {
        const struct stack_line *line = &g_array_index(lines, struct stack_line, i);
        markup(out, "<i%s>%s</i>", line->owner == OWNER_APP ? " class=own" : "", line->name);
        if (line->repeats)
            markup(out, "  (%s x %s)", as_plural(line->cycle_length, "frame").text,
                   as_count(line->repeats).text);
        fputc('\n', out);
    }
    if (lines->len > MOST_FRAMES)
        markup(out, "and %s more", as_plural(lines->len - MOST_FRAMES, "line").text);
}

static const char *text_of(const struct table *table, const struct row *row, const char *key)
{
    const char *text = table_cell(table, row, key)->text;
    return text ? text : "?";
}

static void open_branch(FILE *out, const struct table *table, const struct row *row,
                        const char *name, bool open)
{
    g_autoptr(GString) count = g_string_new(NULL);
    cell_format(count, &table->columns[table_column(table, "count")],
                table_cell(table, row, "count"));
    markup(out, "<details%s><summary><b>%s</b><code>%s</code></summary>\n", open ? " open" : "",
           count->str, name);
}

static struct report *exceptions_by(const struct query *query, const char *grouping)
{
    const struct view *view = view_find("exceptions");
    return view->build(query, view_grouping(view, grouping));
}

static void write_sites(FILE *out, const struct query *query)
{
    struct report *report = exceptions_by(query, "site");
    const struct table *sites = report_table(report, 0);
    for (guint i = 0; i < MIN(sites->rows->len, MOST_ROWS); i++) {
        const struct row *row = table_row(sites, i);
        g_autofree char *site =
            g_strdup_printf("%s.%s:%s", text_of(sites, row, "class"), text_of(sites, row, "method"),
                            text_of(sites, row, "line"));
        open_branch(out, sites, row, row->stack ? site : "(no stack)", false);
        fputs("<pre>", out);
        if (row->explanation)
            markup(out, "<span class=faint>%s</span>\n", row->explanation);
        write_stack(out, query->model, row);
        fputs("</pre></details>\n", out);
    }
    write_rest(out, sites->rows->len, MOST_ROWS, "site");
    report_free(report);
}

static void write_exceptions(FILE *out, const struct query *query)
{
    struct report *report = exceptions_by(query, "type");
    const struct table *types = report_table(report, 0);
    markup(out, "<h2>Exceptions</h2>\n<p>%s</p>\n", report->headline ? report->headline : "");
    write_notes(out, report->notes);
    for (guint i = 0; i < MIN(types->rows->len, MOST_TYPES); i++) {
        struct query of_type = *query;
        const struct row *row = table_row(types, i);
        of_type.focus = row->focus;
        open_branch(out, types, row, text_of(types, row, "exception"), i < 3);
        if (focus_is_set(&of_type.focus))
            write_sites(out, &of_type);
        fputs("</details>\n", out);
    }
    write_rest(out, types->rows->len, MOST_TYPES, "type");
    report_free(report);
}

void export_html(FILE *out, const struct query *query, const char *title)
{
    struct query unfocused = *query;
    unfocused.focus = (struct focus){0};
    write_head(out, &unfocused, title);
    write_findings(out, &unfocused);
    html_timeline(out, &unfocused);
    html_flame(out, query);
    write_exceptions(out, &unfocused);
    write_view(out, &unfocused, "Exceptions by your own first frame", "exceptions");
    write_view(out, &unfocused, "Deoptimizations", "deopts");
    write_view(out, &unfocused, "Stack depth", "depth");
    write_view(out, &unfocused, "Pauses", "pauses");
    fprintf(out, "<script>%s</script>\n</html>\n", html_script);
}
