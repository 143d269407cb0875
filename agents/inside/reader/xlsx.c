/* Excel's sheets, row by row. */
#include <string.h>

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/xlsx_notes.h"
#include "agents/inside/reader/xlsx_styles.h"

struct workbook {
    struct package *package;
    struct relations relations;
    GPtrArray *strings, *styles; /* by the index that a cell gives */
    struct format_options options;
};

/* Cells that are drawn as one. Places count from 0. */
struct merge {
    size_t top, left, bottom, right;
};

struct sheet {
    const struct workbook *book;
    struct buf *out;
    size_t next_row;
    GArray *notes, *merges; /* both by row */
    unsigned notes_written, merges_met;
    bool invisible_columns[COLUMNS_MAX];
    struct merge last_merge[COLUMNS_MAX]; /* that reached into each column */
};

static void add_string(const xmlNode *node, void *context)
{
    struct workbook *book = context;
    if (xml_is(node, "si"))
        g_ptr_array_add(book->strings, pieces_of(node, &book->package->arena));
}

static const void *item_at(const GPtrArray *items, long index)
{
    if (index < 0 || index >= items->len)
        return NULL;
    return items->pdata[index];
}

static void put_string(struct buf *out, const struct workbook *book, const xmlNode *cell,
                       const struct cell_style *style)
{
    const char *type = xml_attribute(cell, "t");
    const char *value = xml_text(xml_child(cell, "v"));
    struct arena arena = { 0 };
    struct piece plain = { 0 };
    const struct piece *pieces = &plain;
    if (strcmp(type, "s") == 0)
        pieces = item_at(book->strings, strtol(value, NULL, 10));
    else if (xml_child(cell, "is") != NULL)
        pieces = pieces_of(xml_child(cell, "is"), &arena);
    else
        plain.text = excel_unescaped(value, &arena);
    struct buf text = { 0 };
    pieces_write(&text, pieces, style, book->options.for_draft);
    number_format_text(out, style->format, buf_slice(&text), book->options);
    buf_free(&text);
    arena_free(&arena);
}

/* The strict form stores a date as text. */
static double days_in(const char *iso, bool from_1904)
{
    enum { DAY = 86400, DAYS_1900_TO_1970 = 25569, DAYS_1904_TO_1970 = 24107 };
    struct tm day = { 0 };
    const char *rest = strptime(iso, "%Y-%m-%d", &day);
    if (rest == NULL)
        rest = iso;
    strptime(rest + (rest[0] == 'T'), "%H:%M:%S", &day);
    if (rest == iso)
        return (double)(day.tm_hour * 3600 + day.tm_min * 60 + day.tm_sec) / DAY;
    return (double)timegm(&day) / DAY + (from_1904 ? DAYS_1904_TO_1970 : DAYS_1900_TO_1970);
}

static void put_value(struct buf *out, const struct workbook *book, const xmlNode *cell,
                      const struct number_format *format)
{
    const char *type = xml_attribute(cell, "t");
    const char *value = xml_text(xml_child(cell, "v"));
    bool is_dated = format_has(&format->sections[0], PART_DATE);
    if (strcmp(type, "b") == 0) {
        const char *truth = word_in(slice_of(value), "0 false") ? "FALSE" : "TRUE";
        number_format_text(out, format, slice_of(truth), book->options);
    } else if (strcmp(type, "e") == 0 && xml_attribute(cell, "vm")[0] != '\0') {
        buf_puts(out, "[Not read: a picture or other object]");
    } else if (strcmp(type, "e") == 0) {
        buf_puts(out, value);
    } else if (strcmp(type, "d") != 0) {
        number_format_number(out, format, g_ascii_strtod(value, NULL), book->options);
    } else if (is_dated || format->count > 1) {
        number_format_number(out, format, days_in(value, book->options.from_1904), book->options);
    } else {
        cells_iso_date(out, value);
    }
}

static void put_cell(struct buf *out, const struct workbook *book, const xmlNode *cell)
{
    const char *type = xml_attribute(cell, "t");
    const char *formula = xml_text(xml_child(cell, "f"));
    bool has_value = xml_text(xml_child(cell, "v"))[0] != '\0';
    bool for_draft = book->options.for_draft;
    const struct cell_style *style = item_at(book->styles, xml_number(cell, "s", 0));
    if (style == NULL)
        style = item_at(book->styles, 0);
    if (word_in(slice_of(type), "inlineStr str") || (has_value && strcmp(type, "s") == 0)) {
        put_string(out, book, cell, style);
        return;
    }
    if (for_draft && cell_font_is_unseen(style, &style->font))
        return;
    struct buf shown = { 0 };
    if (has_value)
        put_value(&shown, book, cell, style->format);
    else if (formula[0] != '\0')
        buf_printf(&shown, "=%s", for_draft ? "?" : formula); /* never calculated */
    struct look look = { .struck = style->font.look.struck };
    pen_write(&(struct pen){ 0 }, out, look, buf_slice(&shown));
    buf_free(&shown);
}

static void meet_merges(struct sheet *sheet, size_t row)
{
    for (; sheet->merges_met < sheet->merges->len; sheet->merges_met++) {
        struct merge merge = g_array_index(sheet->merges, struct merge, sheet->merges_met);
        if (merge.top > row)
            return;
        for (size_t column = merge.left; column <= merge.right; column++)
            sheet->last_merge[column] = merge;
    }
}

/* Such a cell may still hold a value, which is not drawn and must not be added up. */
static bool is_covered(const struct sheet *sheet, size_t row, size_t column)
{
    const struct merge *merge = &sheet->last_merge[column];
    if (row < merge->top || row > merge->bottom || column > merge->right)
        return false;
    return row != merge->top || column != merge->left;
}

static void write_row(const struct sheet *sheet, const xmlNode *node, size_t number)
{
    struct row row = { .out = sheet->out, .for_draft = sheet->book->options.for_draft };
    struct buf text = { 0 };
    size_t next = 0;
    size_t added = 0;
    for (const xmlNode *cell = node->children; cell != NULL; cell = cell->next) {
        if (!xml_is(cell, "c") || !result_fits(sheet->book->package->result))
            continue;
        /* A cell with no reference follows the one before. */
        const char *reference = xml_attribute(cell, "r");
        size_t own_row;
        size_t column = next;
        if (excel_place(&reference, &own_row, &column))
            column = MAX(column, next);
        next = column + 1;
        if (column >= COLUMNS_MAX || is_covered(sheet, number, column))
            continue;
        buf_truncate(&text, 0);
        put_cell(&text, sheet->book, cell);
        if (text.len == 0)
            continue;
        for (; added < column; added++)
            if (!sheet->invisible_columns[added])
                row_add(&row, slice_of(""));
        if (!sheet->invisible_columns[column])
            row_add(&row, buf_slice(&text));
        added++;
    }
    row_end(&row);
    buf_free(&text);
}

/* Those of the rows before `end`, with a line for each row. A draft has none from a row that is
 * hidden, since what lies on it may be hidden with it. */
static void write_notes(struct sheet *sheet, size_t end, bool shown)
{
    size_t row = SIZE_MAX;
    for (; sheet->notes_written < sheet->notes->len; sheet->notes_written++) {
        struct sheet_note note =
            g_array_index(sheet->notes, struct sheet_note, sheet->notes_written);
        if (note.row >= end && end != SIZE_MAX)
            break;
        if (!shown || sheet->invisible_columns[note.column] || sheet->out->len > READING_TEXT_MAX)
            continue;
        if (note.row != row)
            lines_break(sheet->out, 1);
        row = note.row;
        cells_note(sheet->out, note.label, note.row, note.column, slice_of(note.text));
    }
    lines_break(sheet->out, 1);
}

static bool is_invisible(const struct sheet *sheet, const xmlNode *node, const char *size)
{
    if (!sheet->book->options.for_draft)
        return false;
    const char *stated = xml_attribute(node, size);
    return xml_flag(node, "hidden") || (stated[0] != '\0' && g_ascii_strtod(stated, NULL) < 1);
}

static void visit_row(struct sheet *sheet, const xmlNode *node)
{
    long stated = xml_number(node, "r", 0);
    size_t number = sheet->next_row;
    if (stated > 0)
        number = (size_t)stated - 1;
    sheet->next_row = number + 1;
    bool shown = !is_invisible(sheet, node, "ht");
    meet_merges(sheet, number);
    write_notes(sheet, number, true);
    if (shown)
        write_row(sheet, node, number);
    write_notes(sheet, number + 1, shown);
}

static void hide_columns(struct sheet *sheet, const xmlNode *node)
{
    long first = xml_number(node, "min", 1);
    long last = xml_number(node, "max", 0);
    for (long number = MAX(first, 1); number <= last && number <= COLUMNS_MAX; number++)
        sheet->invisible_columns[number - 1] = true;
}

static void visit_sheet(const xmlNode *node, void *context)
{
    struct sheet *sheet = context;
    if (xml_is(node, "row"))
        visit_row(sheet, node);
    if (xml_is(node, "col") && is_invisible(sheet, node, "width"))
        hide_columns(sheet, node);
}

static void visit_merge(const xmlNode *node, void *context)
{
    GArray *merges = context;
    const char *range = xml_attribute(node, "ref");
    struct merge merge;
    if (!xml_is(node, "mergeCell") || !excel_place(&range, &merge.top, &merge.left))
        return;
    if (range[0] == ':')
        range++;
    if (excel_place(&range, &merge.bottom, &merge.right))
        g_array_append_val(merges, merge);
}

static int by_top(const void *left, const void *right)
{
    const struct merge *a = left;
    const struct merge *b = right;
    return (a->top > b->top) - (a->top < b->top);
}

/* They are listed after the rows, so they take a walk of their own. */
static GArray *merges_in(struct package *package, struct slice xml)
{
    GArray *merges = g_array_new(FALSE, FALSE, sizeof(struct merge));
    bool named = xml.len > 0 && memmem(xml.ptr, xml.len, "mergeCell", strlen("mergeCell")) != NULL;
    if (named || package->visible)
        xml_walk(package, xml, "", visit_merge, merges);
    g_array_sort(merges, by_top);
    return merges;
}

static void write_sheet(const struct workbook *book, const char *path)
{
    struct package *package = book->package;
    struct slice xml = package_part(package, path);
    struct sheet *sheet = xcalloc(1, sizeof *sheet);
    sheet->book = book;
    sheet->out = &package->result->text;
    sheet->merges = merges_in(package, xml);
    sheet->notes = sheet_notes_read(package, path);
    xml_walk(package, xml, "row", visit_sheet, sheet);
    write_notes(sheet, SIZE_MAX, true);
    g_array_unref(sheet->merges);
    g_array_unref(sheet->notes);
    free(sheet);
}

static void visit_workbook(const xmlNode *node, void *context)
{
    struct workbook *book = context;
    if (xml_is(node, "workbookPr"))
        book->options.from_1904 |= xml_flag(node, "date1904");
    bool invisible = word_in(slice_of(xml_attribute(node, "state")), "hidden veryHidden");
    if (!xml_is(node, "sheet") || (invisible && book->options.for_draft))
        return;
    struct buf *out = &book->package->result->text;
    cells_sheet_heading(out, xml_attribute(node, "name"), invisible);
    const char *path = relations_target(&book->relations, node, "id");
    if (path != NULL)
        write_sheet(book, path);
    else
        buf_puts(out, "[Not read: this sheet is not in the file]\n");
}

void write_xlsx(struct package *package, const char *main)
{
    package->result->shape = PB__READING__SHAPE__TABLE;
    struct workbook book = {
        .package = package,
        .relations = relations_of(package, main),
        .strings = g_ptr_array_new(),
        .options = { .for_draft = package->visible },
    };
    book.styles = cell_styles_read(package, relations_first(&book.relations, "styles"));
    const char *strings = relations_first(&book.relations, "sharedStrings");
    if (strings != NULL)
        xml_walk(package, package_part(package, strings), "si", add_string, &book);
    xml_walk(package, package_part(package, main), "", visit_workbook, &book);
    relations_free(&book.relations);
    g_ptr_array_unref(book.strings);
    g_ptr_array_unref(book.styles);
}
