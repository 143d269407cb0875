/* A letter as PDF. Pango lays the text out, and Cairo draws it, a line at a time. */
#include <cairo-pdf.h>
#include <pango/pangocairo.h>
#include <string.h>

#include "agents/inside/writer/writer.h"

enum { GAP_POINTS = 10, TIGHT_GAP_POINTS = 4, CELL_GAP_POINTS = 8 };
enum { COLUMN_CHARS_MIN = 4, COLUMN_CHARS_MAX = 30, COLUMNS_MAX = 12 };

struct pen {
    struct writing *writing;
    cairo_t *cairo;
    PangoContext *context;
    double width, bottom; /* of the text */
    double y;
};

/* One text of those that stand side by side. */
struct column {
    const char *text;
    double x, width;
};

static const char *package_for(gunichar point)
{
    switch (g_unichar_get_script(point)) {
    case G_UNICODE_SCRIPT_HAN:
    case G_UNICODE_SCRIPT_HANGUL:
    case G_UNICODE_SCRIPT_HIRAGANA:
    case G_UNICODE_SCRIPT_KATAKANA:
        return "fonts-noto-cjk";
    case G_UNICODE_SCRIPT_LATIN:
    case G_UNICODE_SCRIPT_CYRILLIC:
    case G_UNICODE_SCRIPT_GREEK:
        return "fonts-dejavu-core";
    default:
        break;
    }
    if (point < 0x100)
        return "fonts-dejavu-core";
    if (point >= 0x1F000 && point < 0x20000)
        return "fonts-noto-color-emoji";
    if (g_unichar_iswide(point))
        return "fonts-noto-cjk";
    return "fonts-noto-core";
}

/* Pango would draw a box for a character that no font has. */
static void note_missing_font(struct pen *pen, const PangoLayoutLine *line)
{
    for (const GSList *runs = line->runs; runs != NULL; runs = runs->next) {
        const PangoGlyphString *glyphs = ((const PangoLayoutRun *)runs->data)->glyphs;
        for (int i = 0; i < glyphs->num_glyphs; i++) {
            PangoGlyph glyph = glyphs->glyphs[i].glyph;
            if ((glyph & PANGO_GLYPH_UNKNOWN_FLAG) != 0 && pen->writing->missing_font == NULL)
                pen->writing->missing_font = package_for(glyph & ~PANGO_GLYPH_UNKNOWN_FLAG);
        }
    }
}

static PangoLayout *lay_out(const struct pen *pen, struct column column, int points, bool bold)
{
    PangoFontDescription *font = pango_font_description_from_string("sans-serif");
    pango_font_description_set_absolute_size(font, points * PANGO_SCALE);
    if (bold)
        pango_font_description_set_weight(font, PANGO_WEIGHT_BOLD);
    PangoAttrList *attributes = pango_attr_list_new();
    /* A hyphen in a long account number would be read as a part of it. */
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    /* With a ligature, "office" could not be searched for or copied. */
    pango_attr_list_insert(attributes, pango_attr_font_features_new("liga=0"));
    PangoLayout *layout = pango_layout_new(pen->context);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_attributes(layout, attributes);
    pango_layout_set_width(layout, pango_units_from_double(column.width));
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_text(layout, column.text, -1);
    pango_attr_list_unref(attributes);
    pango_font_description_free(font);
    return layout;
}

static void make_room(struct pen *pen, double height)
{
    if (pen->y + height <= pen->bottom)
        return;
    cairo_show_page(pen->cairo);
    pen->y = MARGIN_POINTS;
}

static void draw_line(struct pen *pen, PangoLayoutLine *line, struct column column, int points)
{
    double x = MARGIN_POINTS + column.x;
    if (line->resolved_dir == PANGO_DIRECTION_RTL) {
        PangoRectangle size;
        pango_layout_line_get_extents(line, NULL, &size);
        x += column.width - pango_units_to_double(size.width);
    }
    note_missing_font(pen, line);
    cairo_move_to(pen->cairo, x, pen->y + points);
    pango_cairo_show_layout_line(pen->cairo, line);
}

/* The columns go down together, so that a page can end anywhere in them. */
static void draw_columns(struct pen *pen, const struct column *columns, size_t count, int points,
                         bool bold)
{
    double line_height = points * 1.4;
    PangoLayout *layouts[COLUMNS_MAX];
    GSList *lines[COLUMNS_MAX];
    int most_lines = 0;
    for (size_t i = 0; i < count; i++) {
        layouts[i] = lay_out(pen, columns[i], points, bold);
        lines[i] = pango_layout_get_lines_readonly(layouts[i]);
        most_lines = MAX(most_lines, pango_layout_get_line_count(layouts[i]));
    }
    for (int row = 0; row < most_lines; row++) {
        make_room(pen, line_height);
        for (size_t i = 0; i < count; i++) {
            if (lines[i] == NULL)
                continue;
            draw_line(pen, lines[i]->data, columns[i], points);
            lines[i] = lines[i]->next;
        }
        pen->y += line_height;
    }
    for (size_t i = 0; i < count; i++)
        g_object_unref(layouts[i]);
}

/* Each column's share of the width follows its longest text. */
static void place_columns(const struct pen *pen, size_t first, struct column *columns, size_t count)
{
    const Pb__Document *document = pen->writing->document;
    double all = 0;
    for (size_t i = 0; i < count; i++) {
        glong chars = COLUMN_CHARS_MIN;
        for (size_t row = first; block_is(document, row, PB__BLOCK__KIND__ROW); row++)
            chars = MAX(chars, g_utf8_strlen(block_text(document->blocks[row], i), -1));
        columns[i].width = (double)MIN(chars, COLUMN_CHARS_MAX) + COLUMN_CHARS_MIN;
        all += columns[i].width;
    }
    double x = 0;
    for (size_t i = 0; i < count; i++) {
        double share = pen->width * columns[i].width / all;
        columns[i].x = x;
        columns[i].width = share - CELL_GAP_POINTS;
        x += share;
    }
}

/* Moves `*at` past the table. False if it is too wide for a page. */
static bool draw_table(struct pen *pen, size_t *at)
{
    const Pb__Document *document = pen->writing->document;
    size_t first = *at;
    size_t count = table_columns(document, first);
    if (count > COLUMNS_MAX)
        return false;
    struct column columns[COLUMNS_MAX];
    place_columns(pen, first, columns, count);
    for (; block_is(document, *at, PB__BLOCK__KIND__ROW); (*at)++) {
        for (size_t i = 0; i < count; i++)
            columns[i].text = block_text(document->blocks[*at], i);
        draw_columns(pen, columns, count, TEXT_POINTS - 1, *at == first);
        cairo_rectangle(pen->cairo, MARGIN_POINTS, pen->y + 1, pen->width, 0.3);
        cairo_fill(pen->cairo);
        pen->y += TIGHT_GAP_POINTS;
    }
    return true;
}

static void draw_text(struct pen *pen, const Pb__Block *block)
{
    struct column whole = { block_text(block, 0), 0, pen->width };
    if (block->kind == PB__BLOCK__KIND__ITEM) {
        double indent = MAX(INDENT_POINTS, 8.0 * (double)g_utf8_strlen(whole.text, -1));
        struct column item[] = { whole, { block_text(block, 1), indent, pen->width - indent } };
        draw_columns(pen, item, COUNT(item), TEXT_POINTS, false);
    } else if (block->kind == PB__BLOCK__KIND__HEADING) {
        make_room(pen, 4 * HEADING_POINTS); /* for a line of what it heads */
        draw_columns(pen, &whole, 1, HEADING_POINTS, true);
    } else {
        draw_columns(pen, &whole, 1, TEXT_POINTS, false);
    }
}

static bool draw_blocks(struct pen *pen)
{
    const Pb__Document *document = pen->writing->document;
    size_t at = 0;
    while (at < document->n_blocks && pen->writing->missing_font == NULL) {
        const Pb__Block *block = document->blocks[at];
        if (block->kind != PB__BLOCK__KIND__ROW) {
            draw_text(pen, block);
            at++;
        } else if (!draw_table(pen, &at)) {
            return false;
        }
        if (block->kind == PB__BLOCK__KIND__ITEM && block_is(document, at, PB__BLOCK__KIND__ITEM))
            pen->y += TIGHT_GAP_POINTS;
        else
            pen->y += GAP_POINTS;
    }
    return pen->writing->missing_font == NULL;
}

static cairo_status_t collect(void *file, const unsigned char *bytes, unsigned count)
{
    buf_append(file, (struct slice){ (const char *)bytes, count });
    return CAIRO_STATUS_SUCCESS;
}

/* Cairo always writes its name and the time, in one dictionary. Spaces take their place, so that
 * the file's offsets stay right. */
static bool blank_metadata(struct buf *file)
{
    static const char start[] = "<< /Producer (cairo";
    char *from = memmem(file->ptr, file->len, start, strlen(start));
    if (from == NULL)
        return false;
    from += strlen("<<");
    const char *end = strstr(from, ">>");
    if (end == NULL)
        return false;
    memset(from, ' ', (size_t)(end - from));
    return true;
}

bool write_pdf(struct writing *writing)
{
    struct paper paper = paper_of(writing->document);
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(collect, &writing->file, paper.width, paper.height);
    /* In later versions Cairo may compress that dictionary. */
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_4);
    struct pen pen = { .writing = writing,
                       .cairo = cairo_create(surface),
                       .width = paper.width - 2 * MARGIN_POINTS,
                       .bottom = paper.height - MARGIN_POINTS,
                       .y = MARGIN_POINTS };
    pen.context = pango_cairo_create_context(pen.cairo);
    pango_context_set_round_glyph_positions(pen.context, FALSE);
    bool drawn = draw_blocks(&pen);
    if (cairo_status(pen.cairo) != CAIRO_STATUS_SUCCESS)
        drawn = false;
    g_object_unref(pen.context);
    cairo_destroy(pen.cairo);
    cairo_surface_finish(surface);
    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS)
        drawn = false;
    cairo_surface_destroy(surface);
    return drawn && blank_metadata(&writing->file);
}
