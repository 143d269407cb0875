/* Excel 2003's XML, which banks still give out under the ending ".xls". */
#include <string.h>

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/colours.h"
#include "agents/inside/reader/package.h"
#include "agents/inside/reader/pen.h"

struct style {
    const char *format;
    long ink, ground;
    bool struck;
};

struct workbook {
    struct package package;
    bool visible;
    GHashTable *styles; /* by their ids */
    /* Of the sheet in hand. */
    size_t sheet_start; /* in the text */
    size_t columns;     /* how many have been described */
    struct {
        bool hidden;
        const struct style *style;
    } column[COLUMNS_MAX + 1];
};

/* The formats that have names. */
static const struct {
    const char *name, *format;
} named_formats[] = {
    { "General", "General" },   { "General Number", "General" },
    { "Fixed", "0.00" },        { "Standard", "#,##0.00" },
    { "Currency", "#,##0.00" }, { "Euro Currency", "\xE2\x82\xAC#,##0.00" },
    { "Percent", "0.00%" },     { "Scientific", "0.00E+00" },
};

static const struct style plain = { "General", COLOUR_UNSET, COLOUR_UNSET, false };

/* Gives `otherwise` if the attribute names no style. */
static const struct style *style_in(const struct workbook *book, const xmlNode *node,
                                    const char *attribute, const struct style *otherwise)
{
    const struct style *style = g_hash_table_lookup(book->styles, xml_attribute(node, attribute));
    return style != NULL ? style : otherwise;
}

static void add_style(struct workbook *book, const xmlNode *node)
{
    struct arena *arena = &book->package.arena;
    struct style style = *style_in(book, node, "Parent", &plain);
    const char *format = xml_attribute(xml_child(node, "NumberFormat"), "Format");
    for (size_t i = 0; i < COUNT(named_formats); i++)
        if (strcmp(format, named_formats[i].name) == 0)
            format = named_formats[i].format;
    if (format[0] != '\0')
        style.format = arena_strdup(arena, format);
    const xmlNode *font = xml_child(node, "Font");
    if (font != NULL) {
        style.ink = colour_of(slice_of(xml_attribute(font, "Color")));
        style.struck = xml_flag(font, "StrikeThrough");
    }
    const xmlNode *fill = xml_child(node, "Interior");
    if (fill != NULL)
        style.ground = colour_of(slice_of(xml_attribute(fill, "Color")));
    g_hash_table_insert(book->styles, arena_strdup(arena, xml_attribute(node, "ID")),
                        arena_copy(arena, &style, sizeof style));
}

static const struct style *style_of(const struct workbook *book, const xmlNode *cell, size_t place)
{
    const struct style *style = book->column[place].style;
    if (style == NULL)
        style = &plain;
    style = style_in(book, cell->parent, "StyleID", style);
    return style_in(book, cell, "StyleID", style);
}

/* From 1. An element gives its place only where it does not follow the one before. */
static size_t place_of(const xmlNode *node, size_t before)
{
    long index = xml_number(node, "Index", 0);
    return MIN(MAX((size_t)MAX(index, 0), before + 1), COLUMNS_MAX);
}

static size_t last_place(const xmlNode *node, const char *span, size_t first)
{
    long more = xml_number(node, span, 0);
    return MIN(first + (size_t)MAX(more, 0), COLUMNS_MAX);
}

static void add_column(struct workbook *book, const xmlNode *node)
{
    size_t first = place_of(node, book->columns);
    book->columns = last_place(node, "Span", first);
    for (size_t place = first; place <= book->columns; place++) {
        book->column[place].hidden = xml_flag(node, "Hidden");
        book->column[place].style = style_in(book, node, "StyleID", NULL);
    }
}

static void put_content(struct buf *out, const xmlNode *node)
{
    xmlChar *content = xmlNodeGetContent(node);
    if (content != NULL)
        buf_puts(out, (const char *)content);
    xmlFree(content);
}

static void put_value(struct buf *out, const xmlNode *data, const char *format)
{
    static const char no_day[] = "1899-12-31T";
    const char *type = xml_attribute(data, "Type");
    const char *text = xml_text(data);
    char *end;
    double number = g_ascii_strtod(text, &end);
    if (strcmp(type, "Number") == 0 && end != text && *end == '\0') {
        cells_number(out, number, format);
    } else if (strcmp(type, "Boolean") == 0) {
        buf_puts(out, number != 0 ? "TRUE" : "FALSE");
    } else if (strcmp(type, "DateTime") == 0 && g_str_has_prefix(text, no_day)) {
        buf_printf(out, "%.8s", text + strlen(no_day));
    } else if (strcmp(type, "DateTime") == 0) {
        char *whole_seconds = g_strndup(text, strcspn(text, "."));
        cells_iso_date(out, whole_seconds);
        g_free(whole_seconds);
    } else {
        put_content(out, data);
    }
}

static void put_cell(struct buf *out, const struct workbook *book, const xmlNode *cell,
                     size_t place)
{
    const struct style *style = style_of(book, cell, place);
    bool unseen = book->column[place].hidden || strcmp(style->format, ";;;") == 0 ||
                  colour_is_lost(style->ink, style->ground);
    if (unseen && book->visible)
        return;
    struct buf value = { 0 };
    put_value(&value, xml_child(cell, "Data"), style->format);
    pen_write(&(struct pen){ 0 }, out, (struct look){ .struck = style->struck }, buf_slice(&value));
    buf_free(&value);
}

static void write_row(struct workbook *book, const xmlNode *node)
{
    struct buf *out = &book->package.result->text;
    struct row row = { .out = out, .for_draft = book->visible };
    struct buf notes = { 0 };
    size_t place = 0;
    for (const xmlNode *cell = node->children; cell != NULL; cell = cell->next) {
        if (!xml_is(cell, "Cell"))
            continue;
        place = place_of(cell, place);
        struct buf text = { 0 };
        put_cell(&text, book, cell, place);
        row.cells = place - 1;
        row_add(&row, buf_slice(&text));
        buf_free(&text);
        if (!book->visible && xml_child(cell, "Comment") != NULL) {
            put_content(&notes, xml_child(cell, "Comment"));
            buf_putc(&notes, ' ');
        }
        place = last_place(cell, "MergeAcross", place);
    }
    row_end(&row);
    lines_note(out, "Comment", buf_slice(&notes));
    buf_free(&notes);
}

/* A sheet says only after its rows that it is hidden, so a draft then takes them back. */
static void visit(const xmlNode *node, void *context)
{
    struct workbook *book = context;
    struct buf *out = &book->package.result->text;
    if (xml_is(node, "Style")) {
        add_style(book, node);
    } else if (xml_is(node, "Worksheet")) {
        memset(book->column, 0, (book->columns + 1) * sizeof *book->column);
        book->columns = 0;
        book->sheet_start = out->len;
        cells_sheet_heading(out, xml_attribute(node, "Name"), false);
    } else if (xml_is(node, "Column")) {
        add_column(book, node);
    } else if (xml_is(node, "Row") && !(book->visible && xml_flag(node, "Hidden"))) {
        write_row(book, node);
    } else if (xml_is(node, "Visible") && book->visible) {
        if (strstr(xml_text(node), "Hidden") != NULL)
            buf_truncate(out, book->sheet_start);
    }
}

bool read_sheet_markup(const struct source *source, struct result *result)
{
    struct workbook *book = xcalloc(1, sizeof *book);
    book->package.result = result;
    book->visible = source->visible;
    book->styles = g_hash_table_new(g_str_hash, g_str_equal);
    /* The text is UTF-8 by now, whatever its declaration says. */
    struct slice xml = slice_trim(source->bytes);
    struct slice declaration;
    if (slice_starts(xml, "<?xml "))
        slice_split(&xml, '>', &declaration);
    result->shape = PB__READING__SHAPE__TABLE;
    xml_walk(&book->package, xml, "Style Row Visible", visit, book);
    g_hash_table_destroy(book->styles);
    package_close(&book->package);
    free(book);
    return result->problem == 0;
}
