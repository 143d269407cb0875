/* OpenDocument text, spreadsheets and presentations. */
#include <string.h>

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/package.h"

enum { STYLE_CHAIN_MAX = 16, SPACES_MAX = 80 };

struct style {
    const char *parent;
    bool invisible, white, shaded, numbered, raised;
};

struct document {
    struct package *package;
    struct buf *out, notes, margins;
    GHashTable *styles;
    bool spreadsheet, skip_sheet;
    size_t columns;
    bool invisible_columns[COLUMNS_MAX];
};

static void write_node(struct document *document, const xmlNode *node);

static bool has(const xmlNode *node, const char *attribute, const char *values)
{
    return word_in(slice_of(xml_attribute(node, attribute)), values);
}

static void add_style(struct document *document, const xmlNode *node)
{
    struct arena *arena = &document->package->arena;
    struct style *style = arena_alloc(arena, sizeof *style);
    style->parent = arena_strdup(arena, xml_attribute(node, "parent-style-name"));
    style->numbered = xml_is(xml_child(node, "list-level-style-number list-level-style-bullet"),
                             "list-level-style-number");
    for (const xmlNode *part = node->children; part != NULL; part = part->next) {
        if (part->type != XML_ELEMENT_NODE)
            continue;
        style->invisible |= has(part, "display", "none false") ||
                            has(part, "visibility", "hidden") || has(part, "font-size", "1pt 2pt");
        const char *position = xml_attribute(part, "text-position"); /* "super 58%" or "33% 58%" */
        style->raised |= g_str_has_prefix(position, "super") || strtol(position, NULL, 10) > 0;
        style->white |= xml_is(part, "text-properties") && has(part, "color", "#ffffff");
        style->shaded |= xml_attribute(part, "background-color")[0] == '#' &&
                         !has(part, "background-color", "#ffffff");
    }
    g_hash_table_insert(document->styles, arena_strdup(arena, xml_attribute(node, "name")), style);
}

/* What an element's style and those that it inherits from add up to. */
static struct style style_of(const struct document *document, const xmlNode *node)
{
    struct style sum = { 0 };
    const char *name = xml_attribute(node, "style-name");
    for (int i = 0; i < STYLE_CHAIN_MAX; i++) {
        const struct style *style = g_hash_table_lookup(document->styles, name);
        if (style == NULL)
            break;
        sum.invisible |= style->invisible;
        sum.white |= style->white;
        sum.raised |= style->raised;
        sum.shaded |= style->shaded;
        sum.numbered |= style->numbered;
        name = style->parent;
    }
    return sum;
}

static bool is_invisible(const struct document *document, const xmlNode *node)
{
    struct style style = style_of(document, node);
    bool white = style.white && xml_is(node, "p h span");
    for (const xmlNode *up = node; white && up != NULL && up->type == XML_ELEMENT_NODE;
         up = up->parent)
        white = !style_of(document, up).shaded && !xml_is(up, "page");
    return style.invisible || white || has(node, "display", "none condition") ||
           has(node, "visibility", "collapse filter") ||
           xml_is(node, "annotation notes hidden-text covered-table-cell") ||
           xml_flag(xml_child(node, "hidden-paragraph"), "is-hidden");
}

static bool is_left_out(const struct document *document, const xmlNode *node)
{
    /* Within a paragraph, a title or a date is a field that is displayed. */
    if (xml_is(node, "tracked-changes title desc binary-data note-citation creator date object "
                     "creator-initials date-string number forms") &&
        !xml_is(node->parent, "p h span"))
        return true;
    return document->package->visible && is_invisible(document, node);
}

static void write_children(struct document *document, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child != NULL; child = child->next)
        write_node(document, child);
}

/* Appends to `text`. */
static void gather(struct document *document, const xmlNode *node, struct buf *text)
{
    struct buf *outer = document->out;
    document->out = text;
    write_children(document, node);
    document->out = outer;
}

/* From "PT09H30M00S". */
static int64_t seconds_in(const char *duration)
{
    double seconds = 0;
    for (char *at = strchr(duration, 'T'); at != NULL && at[0] != '\0' && at[1] != '\0';) {
        double count = g_ascii_strtod(at + 1, &at);
        seconds += count * (*at == 'H' ? 3600 : *at == 'M' ? 60 : 1);
    }
    return seconds >= 0 && seconds < 1e12 ? (int64_t)(seconds + 0.5) * (duration[0] == '-' ? -1 : 1)
                                          : 0;
}

/* The displayed text follows the saver's locale, so the value is used where there is one. */
static void put_cell(struct document *document, const xmlNode *cell, struct buf *out)
{
    struct buf shown = { 0 };
    if (!is_left_out(document, cell))
        gather(document, cell, &shown);
    if (shown.len == 0 && document->package->visible)
        return;
    if (!document->spreadsheet ||
        !has(cell, "value-type", "date time boolean float percentage currency"))
        buf_append(out, buf_slice(&shown));
    else if (has(cell, "value-type", "date"))
        cells_iso_date(out, xml_attribute(cell, "date-value"));
    else if (has(cell, "value-type", "time"))
        cells_duration(out, seconds_in(xml_attribute(cell, "time-value")));
    else if (has(cell, "value-type", "boolean"))
        buf_puts(out, xml_flag(cell, "boolean-value") ? "TRUE" : "FALSE");
    else
        cells_number(out, g_ascii_strtod(xml_attribute(cell, "value"), NULL),
                     has(cell, "value-type", "percentage") ? "%"
                     : shown.len                           ? g_strstrip(shown.ptr)
                                                           : "");
    buf_free(&shown);
}

/* A sheet ends with an empty row repeated a million times, which costs nothing here. */
static void write_row(struct document *document, const xmlNode *node)
{
    struct buf line = { 0 }, text = { 0 };
    struct row row = { .out = &line, .for_draft = document->package->visible };
    size_t column = 0;
    for (const xmlNode *cell = node->children; cell != NULL; cell = cell->next) {
        if (!xml_is(cell, "table-cell covered-table-cell"))
            continue;
        buf_truncate(&text, 0);
        put_cell(document, cell, &text);
        long count =
            text.len > 0 || cell->next ? xml_number(cell, "number-columns-repeated", 1) : 0;
        for (; count > 0 && column < COLUMNS_MAX && line.len <= READING_TEXT_MAX; count--) {
            if (!document->invisible_columns[column])
                row_add(&row, buf_slice(&text));
            column++;
        }
    }
    row_end(&row);
    for (long count = xml_number(node, "number-rows-repeated", 1);
         count > 0 && line.len > 0 && document->out->len <= READING_TEXT_MAX; count--)
        buf_append(document->out, buf_slice(&line));
    buf_free(&line);
    buf_free(&text);
}

/* 0 for a bullet. A list within a list takes its style from the outer one. */
static long first_number(const struct document *document, const xmlNode *list)
{
    while (xml_attribute(list, "style-name")[0] == '\0' && xml_is(list->parent, "list-item"))
        list = list->parent->parent;
    return style_of(document, list).numbered;
}

static void write_list(struct document *document, const xmlNode *node)
{
    long number = first_number(document, node);
    for (const xmlNode *item = node->children; item != NULL; item = item->next) {
        bool marked = false;
        for (const xmlNode *part = item->children; part != NULL; part = part->next) {
            if (marked || !xml_is(part, "p") || is_left_out(document, part)) {
                write_node(document, part);
                continue;
            }
            struct buf text = { 0 };
            gather(document, part, &text);
            number = number > 0 ? xml_number(item, "start-value", number) : 0;
            lines_item(document->out, number, buf_slice(&text));
            number += number > 0;
            marked = true;
            buf_free(&text);
        }
    }
}

static void write_block(struct document *document, const xmlNode *node)
{
    struct buf text = { 0 };
    gather(document, node, &text);
    if (xml_is(node, "p h"))
        lines_paragraph(document->out, xml_is(node, "h") ? xml_number(node, "outline-level", 1) : 0,
                        buf_slice(&text));
    else
        lines_note(&document->notes, xml_is(node, "annotation") ? "Comment" : "Note",
                   buf_slice(&text));
    buf_free(&text);
}

static void write_node(struct document *document, const xmlNode *node)
{
    struct buf *out = document->out;
    if (node->type == XML_TEXT_NODE)
        lines_flow(out, slice_of((const char *)node->content));
    if (node->type != XML_ELEMENT_NODE || is_left_out(document, node))
        return;
    if (xml_is(node, "p h note annotation notes")) {
        write_block(document, node);
    } else if (xml_is(node, "s")) {
        long count = xml_number(node, "c", 1);
        buf_printf(out, "%*s", (int)CLAMP(count, 1, SPACES_MAX), "");
    } else if (xml_is(node, "tab line-break")) {
        buf_putc(out, xml_is(node, "tab") ? '\t' : '\n');
    } else if (xml_is(node, "table-row")) {
        write_row(document, node);
    } else if (xml_is(node, "list")) {
        write_list(document, node);
    } else {
        if (xml_is(node, "table"))
            lines_break(out, 2);
        if (xml_is(node, "span") && style_of(document, node).raised)
            buf_puts(out, lines_raised(slice_of(xml_text(node))));
        if (xml_is(node, "page"))
            lines_paragraph(out, 1, slice_of("Slide"));
        write_children(document, node);
    }
}

static void visit_sheet(struct document *document, const xmlNode *node)
{
    if (xml_is(node, "table")) {
        bool invisible = style_of(document, node).invisible;
        document->skip_sheet = invisible && document->package->visible;
        document->columns = 0;
        memset(document->invisible_columns, 0, sizeof document->invisible_columns);
        if (!document->skip_sheet)
            cells_sheet_heading(document->out, xml_attribute(node, "name"), invisible);
    } else if (xml_is(node, "table-column")) {
        bool invisible = is_left_out(document, node);
        for (long count = xml_number(node, "number-columns-repeated", 1);
             count > 0 && document->columns < COLUMNS_MAX; count--)
            document->invisible_columns[document->columns++] = invisible;
    } else if (xml_is(node, "table-row") && !document->skip_sheet) {
        write_node(document, node);
    }
}

static void visit(const xmlNode *node, void *context)
{
    struct document *document = context;
    document->spreadsheet |= xml_is(node, "spreadsheet");
    if (xml_is(node, "style list-style"))
        add_style(document, node);
    else if (document->spreadsheet)
        visit_sheet(document, node);
    else if (xml_is(node, "header footer") && !has(node, "display", "false"))
        gather(document, node, &document->margins);
    else if (xml_is(node, "text") && xml_is(node->parent, "body")) {
        write_node(document, node);
        buf_printf(&document->notes, "\n%s", buf_text(&document->margins));
    } else if (xml_is(node, "page"))
        write_node(document, node);
}

void write_odf(struct package *package, struct slice styles, struct slice content)
{
    static const char *const whole =
        "style list-style header footer text page table-row tracked-changes";
    struct document document = {
        .package = package,
        .out = &package->result->text,
        .styles = g_hash_table_new(g_str_hash, g_str_equal),
    };
    if (styles.len > 0)
        xml_walk(package, styles, whole, visit, &document);
    xml_walk(package, content, whole, visit, &document);
    if (document.spreadsheet)
        package->result->shape = PB__READING__SHAPE__TABLE;
    lines_paragraph(document.out, 0, buf_slice(&document.notes));
    buf_free(&document.notes);
    buf_free(&document.margins);
    g_hash_table_destroy(document.styles);
}
