#include "agents/inside/reader/odf_sheet.h"

#include <string.h>

/* From "PT09H30M00S". */
static void put_duration(struct buf *out, const char *duration)
{
    double sum = 0;
    for (char *at = strchr(duration, 'T'); at != NULL && at[0] != '\0' && at[1] != '\0';) {
        double count = g_ascii_strtod(at + 1, &at);
        if (*at == 'H')
            count *= 3600;
        else if (*at == 'M')
            count *= 60;
        sum += count;
    }
    if (!(sum >= 0 && sum < 1e12))
        return;
    long long seconds = (long long)(sum + 0.5);
    if (duration[0] == '-')
        buf_putc(out, '-');
    buf_printf(out, "%02lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

/* The file has the text that was shown, in the notation of whoever saved it, and the value. */
static void put_value(struct buf *out, const xmlNode *cell, struct slice shown, bool for_draft)
{
    if (odf_has(cell, "value-type", "date"))
        cells_date_as_shown(out, xml_attribute(cell, "date-value"), shown, for_draft);
    else if (odf_has(cell, "value-type", "boolean"))
        buf_puts(out, xml_flag(cell, "boolean-value") ? "TRUE" : "FALSE");
    else if (!odf_has(cell, "value-type", "time"))
        cells_number_as_shown(out, g_ascii_strtod(xml_attribute(cell, "value"), NULL), shown);
    else if (shown.len == 0)
        put_duration(out, xml_attribute(cell, "time-value"));
    else
        buf_append(out, shown);
}

static void put_cell(struct odf_text *text, const xmlNode *cell, const char *style_name,
                     struct buf *out)
{
    bool for_draft = text->package->visible;
    struct odf_style style = odf_style_named(&text->styles, style_name);
    if (for_draft && (style.invisible || odf_is_lost_in_its_ground(style)))
        return;
    bool has_value = odf_has(cell, "value-type", "date time boolean float percentage currency");
    struct look look = odf_look(&text->styles, style_name, (struct look){ 0 });
    if (!has_value)
        text->look = look;
    struct buf shown = { 0 };
    for (const xmlNode *child = cell->children; child != NULL; child = child->next)
        if (xml_is(child, "p h list"))
            odf_text_into(text, child, &shown);
    text->look = (struct look){ 0 };
    struct slice words = slice_trim(buf_slice(&shown));
    if (!has_value) {
        buf_append(out, words);
    } else if (words.len > 0 || !for_draft) {
        struct buf value = { 0 };
        put_value(&value, cell, words, for_draft);
        pen_write(&(struct pen){ 0 }, out, (struct look){ .struck = look.struck },
                  buf_slice(&value));
        buf_free(&value);
    }
    buf_free(&shown);
}

/* Comments, pictures and shapes are kept in the cell that they lie on. */
static void put_notes(struct odf_text *text, const xmlNode *cell, size_t row, size_t column,
                      struct buf *line)
{
    for (const xmlNode *child = cell->children; child != NULL; child = child->next) {
        if (child->type != XML_ELEMENT_NODE || xml_is(child, "p h list"))
            continue;
        bool is_comment = xml_is(child, "annotation");
        struct buf words = { 0 };
        if (!is_comment)
            odf_text_into(text, child, &words);
        else if (!text->package->visible)
            odf_text_within(text, child, &words);
        cells_note(line, is_comment ? "Comment on" : "At", row, column, buf_slice(&words));
        buf_free(&words);
    }
}

static const char *style_for(const struct odf_sheet *sheet, const xmlNode *cell, size_t column)
{
    const char *name = xml_attribute(cell, "style-name");
    if (name[0] == '\0')
        name = xml_attribute(cell->parent, "default-cell-style-name");
    if (name[0] == '\0' && column < sheet->column_count)
        name = sheet->columns[column].cell_style;
    return name;
}

static bool is_hidden(const struct odf_sheet *sheet, size_t column)
{
    return column < sheet->column_count && sheet->columns[column].invisible;
}

static void put_row(const struct odf_sheet *sheet, struct odf_text *text, const xmlNode *node,
                    struct buf *line, struct buf *notes)
{
    struct row row = { .out = line, .for_draft = text->package->visible };
    struct buf words = { 0 };
    size_t column = 0;
    for (const xmlNode *cell = node->children; cell != NULL; cell = cell->next) {
        if (!xml_is(cell, "table-cell covered-table-cell") || column >= COLUMNS_MAX)
            continue;
        buf_truncate(&words, 0);
        /* A cell under a merged one may hold a value, which must not be added up. */
        if (xml_is(cell, "table-cell"))
            put_cell(text, cell, style_for(sheet, cell, column), &words);
        if (!is_hidden(sheet, column))
            put_notes(text, cell, sheet->rows, column, notes);
        if (words.len == 0 && xmlNextElementSibling((xmlNode *)cell) == NULL)
            break;
        long count = xml_number(cell, "number-columns-repeated", 1);
        for (; count > 0 && column < COLUMNS_MAX && line->len <= READING_TEXT_MAX; count--) {
            if (!is_hidden(sheet, column))
                row_add(&row, buf_slice(&words));
            column++;
        }
    }
    row_end(&row);
    buf_free(&words);
}

/* A sheet ends with an empty row repeated a million times, which costs nothing here. */
static void write_row(struct odf_sheet *sheet, struct odf_text *text, const xmlNode *node)
{
    struct buf line = { 0 };
    struct buf notes = { 0 };
    if (!odf_is_left_out(text, node))
        put_row(sheet, text, node, &line, &notes);
    long count = xml_number(node, "number-rows-repeated", 1);
    sheet->rows += (size_t)MAX(count, 0);
    for (; count > 0 && line.len > 0 && text->out->len <= READING_TEXT_MAX; count--)
        buf_append(text->out, buf_slice(&line));
    buf_append(text->out, buf_slice(&notes));
    lines_break(text->out, 1);
    buf_free(&line);
    buf_free(&notes);
}

static void begin_sheet(struct odf_sheet *sheet, struct odf_text *text, const xmlNode *node)
{
    bool invisible = odf_style_named(&text->styles, xml_attribute(node, "style-name")).invisible;
    sheet->skipped = invisible && text->package->visible;
    sheet->rows = 0;
    sheet->column_count = 0;
    if (!sheet->skipped)
        cells_sheet_heading(text->out, xml_attribute(node, "name"), invisible);
}

static void add_columns(struct odf_sheet *sheet, struct odf_text *text, const xmlNode *node)
{
    bool invisible = odf_is_left_out(text, node);
    const char *cell_style =
        arena_strdup(&text->package->arena, xml_attribute(node, "default-cell-style-name"));
    for (long count = xml_number(node, "number-columns-repeated", 1);
         count > 0 && sheet->column_count < COLUMNS_MAX; count--) {
        sheet->columns[sheet->column_count].invisible = invisible;
        sheet->columns[sheet->column_count].cell_style = cell_style;
        sheet->column_count++;
    }
}

/* Those that lie on the sheet as a whole. */
static void write_shapes(struct odf_text *text, const xmlNode *node)
{
    struct buf words = { 0 };
    odf_text_within(text, node, &words);
    if (slice_trim(buf_slice(&words)).len > 0) {
        buf_puts(text->out, "[On this sheet: ");
        row_add(&(struct row){ .out = text->out }, buf_slice(&words));
        buf_puts(text->out, "]\n");
    }
    buf_free(&words);
}

void odf_sheet_visit(struct odf_sheet *sheet, struct odf_text *text, const xmlNode *node)
{
    if (xml_is(node, "table"))
        begin_sheet(sheet, text, node);
    else if (sheet->skipped)
        return;
    else if (xml_is(node, "table-column"))
        add_columns(sheet, text, node);
    else if (xml_is(node, "table-row"))
        write_row(sheet, text, node);
    else if (xml_is(node, "forms"))
        odf_text_write(text, node);
    else if (xml_is(node, "shapes"))
        write_shapes(text, node);
}
