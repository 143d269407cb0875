#include "agents/inside/reader/html_text.h"

#include <string.h>

#include "agents/inside/reader/html_marks.h"
#include "agents/inside/reader/html_nodes.h"
#include "agents/inside/reader/html_table.h"

enum {
    DRAWING_DEPTH_MAX = 16,
    LAYOUT_DEPTH_MAX = 8, /* how deep in a cell a heading or another table is looked for */
    URL_MAX = 400,
    ROWS_SPANNED_MAX = 65534, /* as in browsers */
};

static void write_children(struct html_page *page, const GumboNode *node)
{
    for (unsigned i = 0; i < child_count(node); i++)
        html_write_node(page, child_at(node, i));
}

struct buf html_text_within(struct html_page *page, const GumboNode *node)
{
    struct buf text = { 0 };
    struct buf *outer = page->out;
    page->out = &text;
    buf_putc(&text, '\0'); /* so that a leading space is kept */
    write_children(page, node);
    buf_drop_front(&text, 1);
    page->out = outer;
    return text;
}

char *html_link_target(const struct html_page *page, const char *href)
{
    char *plain = g_strstrip(g_strndup(href, strcspn(href, "#")));
    char *escaped = g_uri_escape_string(plain, "!$&'*+,;=:/?@[]%", true);
    char *url = NULL;
    if (page->base != NULL && escaped[0] != '\0')
        url = g_uri_resolve_relative(page->base, escaped,
                                     G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    g_free(plain);
    g_free(escaped);
    if (url != NULL && (!g_str_has_prefix(url, "http") || strlen(url) > URL_MAX))
        g_clear_pointer(&url, g_free);
    return url;
}

static void put_link(struct buf *out, struct slice text, const char *url)
{
    struct slice label = slice_trim(text);
    if (label.len == 0)
        return;
    bool space_before = label.ptr > text.ptr;
    bool space_after = label.ptr + label.len < text.ptr + text.len;
    if (space_before)
        lines_flow(out, slice_of(" "));
    buf_putc(out, '[');
    lines_flow(out, label);
    buf_printf(out, "](%s)", url);
    if (space_after)
        buf_putc(out, ' ');
}

void html_write_link(struct html_page *page, const GumboNode *node)
{
    char *url = NULL;
    if (!page->preformatted)
        url = html_link_target(page, html_attribute(node, "href"));
    if (url == NULL) {
        write_children(page, node);
        return;
    }
    struct buf text = html_text_within(page, node);
    put_link(page->out, buf_slice(&text), url);
    buf_free(&text);
    g_free(url);
}

bool html_is_furniture(const GumboNode *node)
{
    return tag_in(node, "nav") || (tag_in(node, "footer") && !tag_in(node->parent, "article")) ||
           word_in(slice_of(html_attribute(node, "role")), "navigation contentinfo search");
}

/* What shows only after a click. `node` may be text. */
static bool is_folded_away(const GumboNode *node)
{
    if (tag_in(node->parent, "details") && !has_attribute(node->parent, "open"))
        return !tag_in(node, "summary");
    if (tag_in(node, "option"))
        return !has_attribute(node, "selected");
    return tag_in(node, "dialog") && !has_attribute(node, "open");
}

static bool is_unseen(const struct html_page *page, const GumboNode *node)
{
    if (tag_in(node, "head title script style iframe noembed noframes datalist rp audio video "
                     "canvas object"))
        return true;
    /* A drawing has ways of its own to hide words. */
    if (page->source->visible && (tag_in(node, "noscript svg") || is_folded_away(node)))
        return true;
    return node != page->body && !page->show_invisible && is_invisible(page->visibility, node);
}

static void write_struck(struct html_page *page, const GumboNode *node);

static bool holds_layout(const GumboNode *node, int depth)
{
    if (depth >= LAYOUT_DEPTH_MAX)
        return false;
    for (unsigned i = 0; i < child_count(node); i++) {
        const GumboNode *child = child_at(node, i);
        if (tag_in(child, "table h1 h2 h3 pre") || holds_layout(child, depth + 1))
            return true;
    }
    return false;
}

static bool strikes_out(const struct html_page *page, const GumboNode *node)
{
    return !page->struck && is_struck_out(page->visibility, node);
}

static struct html_cell cell_of(struct html_page *page, const GumboNode *node, bool struck)
{
    struct html_cell cell = { .holds_layout = holds_layout(node, 0), .across = 1, .down = 1 };
    const char *down = html_attribute(node, "rowspan");
    guint64 rows = g_ascii_strtoull(down, NULL, 10);
    guint64 columns = g_ascii_strtoull(html_attribute(node, "colspan"), NULL, 10);
    if (columns > 1)
        cell.across = columns;
    if (rows > ROWS_SPANNED_MAX || strcmp(down, "0") == 0) /* 0 is to the end */
        cell.down = ROWS_SPANNED_MAX;
    else if (rows > 1)
        cell.down = rows;
    struct buf *outer = page->out;
    const struct symbol_font *outer_font = page->font;
    page->out = &cell.text;
    page->font = html_font(node, outer_font);
    if (struck || strikes_out(page, node))
        write_struck(page, node);
    else
        write_children(page, node);
    page->out = outer;
    page->font = outer_font;
    return cell;
}

static bool is_left_out(const struct html_page *page, const GumboNode *node)
{
    return is_unseen(page, node) || (page->main_only && html_is_furniture(node));
}

static void gather_row(struct html_page *page, const GumboNode *row, struct html_table *table,
                       bool struck)
{
    struck = struck || strikes_out(page, row);
    for (unsigned i = 0; i < child_count(row); i++) {
        const GumboNode *cell = child_at(row, i);
        if (!tag_in(cell, "td th"))
            continue;
        if (is_left_out(page, cell)) {
            if (keeps_its_room(page->visibility, cell))
                html_table_add(table, (struct html_cell){ .across = 1, .down = 1 });
            continue;
        }
        struct html_cell gathered = cell_of(page, cell, struck);
        if (tag_in(cell, "th") && !gathered.holds_layout)
            table->has_headings = true;
        html_table_add(table, gathered);
    }
    html_table_end_row(table);
}

static void gather_groups(struct html_page *page, const GumboNode *node, const char *names,
                          struct html_table *table)
{
    for (unsigned i = 0; i < child_count(node); i++) {
        const GumboNode *group = child_at(node, i);
        if (!tag_in(group, names) || is_left_out(page, group))
            continue;
        bool struck = strikes_out(page, node) || strikes_out(page, group);
        for (unsigned j = 0; j < child_count(group); j++) {
            const GumboNode *row = child_at(group, j);
            if (tag_in(row, "tr") && !is_left_out(page, row))
                gather_row(page, row, table, struck);
        }
        html_table_end_group(table);
    }
}

/* The parser has put each row in a group. The foot is drawn last, wherever it stands. */
static void write_table(struct html_page *page, const GumboNode *node)
{
    for (unsigned i = 0; i < child_count(node); i++)
        if (tag_in(child_at(node, i), "caption"))
            html_write_node(page, child_at(node, i));
    struct html_table table = html_table_begin();
    gather_groups(page, node, "thead tbody", &table);
    gather_groups(page, node, "tfoot", &table);
    if (strcmp(html_attribute(node, "role"), "presentation") == 0)
        table.has_headings = false;
    html_table_write(&table, page->out, page->source->visible);
}

static void write_picture(struct html_page *page, const GumboNode *node)
{
    const char *address = html_attribute(node, "src");
    const struct source *source = page->source;
    lines_flow(page->out, slice_of(html_attribute(node, "alt")));
    if (source->hints.url == NULL)
        html_write_picture(page->out, address);
    if (source->related != NULL)
        mail_write_related(source->related, address, page->out);
}

/* Writes a heading or an item, but no bare marker for one that is empty. */
static void write_marked(struct html_page *page, const GumboNode *node, const char *marker)
{
    struct buf text = html_text_within(page, node);
    if (slice_trim(buf_slice(&text)).len > 0) {
        buf_puts(page->out, marker);
        buf_append(page->out, slice_trim(buf_slice(&text)));
    }
    buf_free(&text);
}

static bool is_item(const struct html_page *page, const GumboNode *node)
{
    return tag_in(node, "li") && !is_unseen(page, node);
}

static void write_list(struct html_page *page, const GumboNode *node)
{
    long items = 0;
    for (unsigned i = 0; i < child_count(node); i++)
        if (is_item(page, child_at(node, i)))
            items++;
    struct html_list list = html_list_begin(node, items);
    for (unsigned i = 0; i < child_count(node); i++) {
        const GumboNode *item = child_at(node, i);
        if (!is_item(page, item)) {
            html_write_node(page, item);
            continue;
        }
        struct buf label = { 0 };
        html_list_label(&list, item, &label);
        if (strikes_out(page, item))
            write_struck(page, item);
        else
            write_marked(page, item, buf_text(&label));
        /* The normalizer would join lines that do not start with a figure. */
        bool lettered = strcmp(list.numerals, "decimal") != 0;
        if (lettered && page->source->visible)
            lines_break(page->out, 2);
        else
            lines_break(page->out, 1);
        buf_free(&label);
    }
}

/* Of a drawing, only the words are kept: a chart's labels, or a total. */
static void write_drawing(struct html_page *page, const GumboNode *node, int depth)
{
    for (unsigned i = 0; i < child_count(node) && depth < DRAWING_DEPTH_MAX; i++) {
        const GumboNode *child = child_at(node, i);
        if (!tag_in(child, "text g a svg") || is_invisible(page->visibility, child))
            continue;
        if (!tag_in(child, "text")) {
            write_drawing(page, child, depth + 1);
            continue;
        }
        lines_flow(page->out, slice_of(" "));
        write_children(page, child);
        lines_flow(page->out, slice_of(" "));
    }
}

static void write_content(struct html_page *page, const GumboNode *node)
{
    GumboTag tag = node->v.element.tag;
    if (tag >= GUMBO_TAG_H1 && tag <= GUMBO_TAG_H6) {
        static const char *const markers[] = { "# ", "## ", "### ", "#### ", "##### ", "###### " };
        write_marked(page, node, markers[tag - GUMBO_TAG_H1]);
    } else if (tag == GUMBO_TAG_LI) {
        write_marked(page, node, "- ");
    } else if (tag == GUMBO_TAG_OL) {
        write_list(page, node);
    } else if (tag == GUMBO_TAG_SVG) {
        write_drawing(page, node, 0);
    } else if (tag == GUMBO_TAG_A) {
        html_write_link(page, node);
    } else if (tag == GUMBO_TAG_TABLE) {
        write_table(page, node);
    } else if (tag == GUMBO_TAG_IMG && !page->source->visible) {
        write_picture(page, node);
    } else if (tag == GUMBO_TAG_SUP) {
        struct buf text = html_text_within(page, node);
        buf_printf(page->out, "%s%s", lines_raised(buf_slice(&text)), buf_text(&text));
        buf_free(&text);
    } else {
        bool outer = page->preformatted;
        if (tag == GUMBO_TAG_PRE)
            page->preformatted = true;
        write_children(page, node);
        page->preformatted = outer;
    }
}

static void write_struck(struct html_page *page, const GumboNode *node)
{
    struct buf text = { 0 };
    struct buf *outer = page->out;
    buf_putc(&text, '\0'); /* so that a leading space is kept */
    page->out = &text;
    page->struck = true;
    write_content(page, node);
    page->struck = false;
    page->out = outer;
    struct slice all = slice_skip(buf_slice(&text), 1);
    struct slice words = slice_trim(all);
    if (slice_starts(all, " "))
        lines_flow(outer, slice_of(" "));
    if (words.len > 0)
        buf_printf(outer, "[struck out: %.*s]", (int)words.len, words.ptr);
    if (slice_ends(all, " "))
        lines_flow(outer, slice_of(" "));
    buf_free(&text);
}

/* 2 for an empty line, 1 for a new line, and 0 for what stays within its line. */
static size_t breaks_around(const GumboNode *node)
{
    if (tag_in(node, "ul ol") && tag_in(node->parent, "li"))
        return 1;
    if (tag_in(node, "p h1 h2 h3 h4 h5 h6 ul ol dl table pre blockquote hr figure"))
        return 2;
    return tag_in(node, "div br li tr td th dt dd section article main header footer nav aside "
                        "address form fieldset legend caption figcaption details summary center "
                        "option button dialog");
}

static void write_characters(struct html_page *page, const GumboNode *node)
{
    if (page->source->visible && is_folded_away(node))
        return;
    struct slice text = slice_of(node->v.text.text);
    struct buf drawn = { 0 };
    if (page->font != NULL) {
        symbols_put(&drawn, page->font, text);
        text = buf_slice(&drawn);
    }
    if (page->preformatted)
        buf_append(page->out, text);
    else
        lines_flow(page->out, text);
    buf_free(&drawn);
}

void html_write_node(struct html_page *page, const GumboNode *node)
{
    if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE)
        write_characters(page, node);
    if (!is_element(node) || is_unseen(page, node) || page->out->len > READING_TEXT_MAX)
        return;
    if (page->main_only && html_is_furniture(node))
        return;
    if (page->depth >= HTML_DEPTH_MAX) {
        page->too_deep = true;
        return;
    }
    size_t breaks = breaks_around(node);
    if (breaks > 0)
        lines_break(page->out, breaks);
    page->depth++;
    const struct symbol_font *outer_font = page->font;
    page->font = html_font(node, outer_font);
    html_write_control(page->out, node);
    if (node->v.element.tag != GUMBO_TAG_TABLE && strikes_out(page, node))
        write_struck(page, node);
    else
        write_content(page, node);
    page->font = outer_font;
    page->depth--;
    if (breaks > 0)
        lines_break(page->out, breaks);
}
