/* AbiWord's own XML, in which it gives us RTF. What it writes as ODT is at times not sound XML, and
 * its DOCX does not say which text is hidden. */
#include <string.h>

#include "agents/inside/reader/colours.h"
#include "agents/inside/reader/embedded.h"
#include "agents/inside/reader/pen.h"

enum { COLUMNS_MAX = 256, TINY_POINTS = 2, STYLE_CHAIN_MAX = 16 };

struct style {
    const char *based_on, *properties;
};

struct document {
    struct package *package;
    struct buf *out;
    struct pen pen;
    GHashTable *styles;
    GHashTable *pictures; /* from a name to what was read in it */
    struct buf notes;
    int note_count;
};

static void write_node(struct document *document, const xmlNode *node);

/* From "font-size:12pt; color:ffffff". Empty if it is not there. */
static struct slice value_in(const char *properties, const char *name)
{
    struct slice property;
    struct slice key;
    for (struct slice rest = slice_of(properties); slice_split(&rest, ';', &property);)
        if (slice_split(&property, ':', &key) && slice_equal(slice_trim(key), slice_of(name)))
            return slice_trim(property);
    return slice_of("");
}

static struct slice own_value(const struct document *document, const xmlNode *node,
                              const char *name)
{
    struct slice value = value_in(xml_attribute(node, "props"), name);
    const char *style_name = xml_attribute(node, "style");
    for (int i = 0; i < STYLE_CHAIN_MAX && value.len == 0; i++) {
        const struct style *style = g_hash_table_lookup(document->styles, style_name);
        if (style == NULL)
            break;
        value = value_in(style->properties, name);
        style_name = style->based_on;
    }
    return value;
}

static struct slice value_for(const struct document *document, const xmlNode *node,
                              const char *name)
{
    struct slice value = slice_of("");
    for (; value.len == 0 && xml_is(node, "c a p"); node = node->parent)
        value = own_value(document, node, name);
    return value;
}

static long ground_of(const struct document *document, const xmlNode *node)
{
    long ground = COLOUR_UNSET;
    for (; node != NULL && node->type == XML_ELEMENT_NODE; node = node->parent) {
        ground = colour_or(ground, colour_of(own_value(document, node, "bgcolor")));
        ground = colour_or(ground, colour_of(own_value(document, node, "background-color")));
    }
    return ground;
}

static bool is_unseen(const struct document *document, const xmlNode *node)
{
    if (word_in(value_for(document, node, "display"), "none"))
        return true;
    struct slice size = value_for(document, node, "font-size");
    if (size.len > 0 && g_ascii_strtod(size.ptr, NULL) <= TINY_POINTS)
        return true;
    long ink = colour_of(value_for(document, node, "color"));
    /* Black may stand for the automatic colour, which turns white in a dark cell. */
    if (colour_or(ink, COLOUR_BLACK) == COLOUR_BLACK)
        return colour_is_lost(ink, colour_of(value_for(document, node, "bgcolor")));
    return colour_is_lost(ink, ground_of(document, node));
}

static void write_characters(struct document *document, const xmlNode *node)
{
    const xmlNode *run = node->parent;
    if (!xml_is(run, "c a p") || (document->package->visible && is_unseen(document, run)))
        return;
    struct look look = { 0 };
    struct slice lines = value_for(document, run, "text-decoration");
    look.struck = memmem(lines.ptr, lines.len, "line-through", strlen("line-through")) != NULL;
    struct slice position = value_for(document, run, "text-position");
    if (word_in(position, "superscript"))
        look.height = RAISED;
    else if (word_in(position, "subscript"))
        look.height = LOWERED;
    struct slice family = value_for(document, run, "font-family");
    char *font = g_strndup(family.ptr, family.len);
    look.font = symbol_font_named(font);
    g_free(font);
    /* A line end here is only the file's layout. */
    struct slice line;
    for (struct slice rest = slice_of((const char *)node->content);
         slice_split(&rest, '\n', &line);)
        pen_write(&document->pen, document->out, look, line);
}

static void write_children(struct document *document, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child != NULL; child = child->next)
        write_node(document, child);
}

/* The caller frees the result. */
static struct buf text_within(struct document *document, const xmlNode *node)
{
    struct buf text = { 0 };
    struct buf *outer = document->out;
    document->out = &text;
    document->pen = (struct pen){ 0 };
    write_children(document, node);
    document->out = outer;
    document->pen = (struct pen){ 0 };
    return text;
}

static void write_paragraph(struct document *document, const xmlNode *node)
{
    const char *style = xml_attribute(node, "style");
    long heading = 0;
    if (starts_in_any_case(slice_of(style), "heading "))
        heading = strtol(style + strlen("heading "), NULL, 10);
    struct buf text = text_within(document, node);
    lines_paragraph(document->out, heading, buf_slice(&text));
    buf_free(&text);
}

static long place_of(const xmlNode *cell, const char *name)
{
    return strtol(value_in(xml_attribute(cell, "props"), name).ptr, NULL, 10);
}

/* A table has no rows: each cell names its place. */
static void write_table(struct document *document, const xmlNode *node)
{
    struct row row = { .out = document->out, .for_draft = document->package->visible };
    long top = 0;
    lines_break(document->out, 2);
    for (const xmlNode *cell = node->children; cell != NULL; cell = cell->next) {
        if (!xml_is(cell, "cell"))
            continue;
        if (place_of(cell, "top-attach") != top)
            row_end(&row);
        top = place_of(cell, "top-attach");
        long left = place_of(cell, "left-attach");
        row.cells = MAX(row.cells, (size_t)CLAMP(left, 0, COLUMNS_MAX));
        struct buf text = text_within(document, cell);
        row_add(&row, buf_slice(&text));
        buf_free(&text);
    }
    lines_break(document->out, 2);
}

static void write_note(struct document *document, const xmlNode *node)
{
    struct buf text = text_within(document, node);
    if (slice_trim(buf_slice(&text)).len > 0) {
        document->note_count++;
        buf_printf(document->out, "[%d]", document->note_count);
        char label[32];
        g_snprintf(label, sizeof label, "Note %d", document->note_count);
        lines_note(&document->notes, label, buf_slice(&text));
    }
    buf_free(&text);
}

static void write_picture(struct document *document, const char *name)
{
    const char *note = g_hash_table_lookup(document->pictures, name);
    if (note == NULL)
        embedded_unread(document->out, "a picture");
    else if (document->out->len <= READING_TEXT_MAX)
        buf_printf(document->out, " %s", note);
}

static void write_node(struct document *document, const xmlNode *node)
{
    if (node->type == XML_TEXT_NODE)
        write_characters(document, node);
    if (node->type != XML_ELEMENT_NODE)
        return;
    if (xml_is(node, "p"))
        write_paragraph(document, node);
    else if (xml_is(node, "table"))
        write_table(document, node);
    else if (xml_is(node, "foot endnote"))
        write_note(document, node);
    else if (xml_is(node, "br cbr pbr"))
        buf_putc(document->out, '\n');
    else if (xml_is(node, "image"))
        write_picture(document, xml_attribute(node, "dataid"));
    else if (xml_attribute(node, "strux-image-dataid")[0] != '\0')
        write_picture(document, xml_attribute(node, "strux-image-dataid"));
    else
        write_children(document, node);
}

static void visit_style_or_picture(const xmlNode *node, void *context)
{
    struct document *document = context;
    struct arena *arena = &document->package->arena;
    if (xml_is(node, "s")) {
        struct style style = { arena_strdup(arena, xml_attribute(node, "basedon")),
                               arena_strdup(arena, xml_attribute(node, "props")) };
        g_hash_table_insert(document->styles, arena_strdup(arena, xml_attribute(node, "name")),
                            arena_copy(arena, &style, sizeof style));
    } else if (xml_is(node, "d")) {
        struct buf note = { 0 };
        embedded_picture_in_base64(document->package, xml_text(node), &note);
        g_hash_table_insert(document->pictures, arena_strdup(arena, xml_attribute(node, "name")),
                            arena_take(arena, &note));
    }
}

static void visit_text(const xmlNode *node, void *context)
{
    struct document *document = context;
    if (!xml_is(node, "p table frame"))
        return;
    /* A header for first or even pages is kept when it is turned off. */
    bool always_drawn = xml_attribute(node->parent, "type")[0] == '\0' ||
                        word_in(slice_of(xml_attribute(node->parent, "type")), "header footer");
    if (always_drawn || !document->package->visible)
        write_node(document, node);
}

void write_abiword(struct package *package, struct slice xml)
{
    /* This passes over a line that names a DTD. */
    const char *root = memmem(xml.ptr, xml.len, "<abiword", strlen("<abiword"));
    if (root != NULL)
        xml = slice_skip(xml, (size_t)(root - xml.ptr));
    struct document document = {
        .package = package,
        .out = &package->result->text,
        .styles = g_hash_table_new(g_str_hash, g_str_equal),
        .pictures = g_hash_table_new(g_str_hash, g_str_equal),
    };
    xml_walk(package, xml, "d", visit_style_or_picture, &document);
    xml_walk(package, xml, "p table frame d", visit_text, &document);
    lines_paragraph(document.out, 0, buf_slice(&document.notes));
    buf_free(&document.notes);
    g_hash_table_destroy(document.styles);
    g_hash_table_destroy(document.pictures);
}
