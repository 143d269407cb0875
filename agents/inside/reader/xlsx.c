/* Excel. A date is a number with a date's format, so the formats are read too. */
#include <string.h>

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/package.h"

enum { DAY = 86400, LAST_DAY = 2958465, DAYS_1900_TO_1970 = 25569, DAYS_1904_TO_1970 = 24107 };

/* Formats that a file uses by number alone. Only their kind matters. */
static const struct {
    long first, last;
    const char *code;
} built_in_formats[] = {
    { 9, 10, "%" },  { 14, 17, "d" }, { 18, 21, "h" }, { 22, 22, "d" }, { 27, 31, "d" },
    { 32, 33, "h" }, { 34, 36, "d" }, { 45, 47, "h" }, { 50, 58, "d" },
};

struct workbook {
    struct package *package;
    struct relations relations;
    GPtrArray *strings, *formats; /* by the index that a cell gives */
    GHashTable *custom_formats;
    bool from_1904;
    bool invisible_columns[COLUMNS_MAX];
};

/* Excel writes a control character as _x000D_. */
static void put_unescaped(struct buf *out, const char *text)
{
    for (const char *at = strstr(text, "_x00"); at != NULL; at = strstr(text, "_x00")) {
        bool escape = g_ascii_isxdigit(at[4]) && g_ascii_isxdigit(at[5]) && at[6] == '_';
        buf_append(out, (struct slice){ text, (size_t)(at - text) });
        buf_putc(out, !escape || strncmp(at + 4, "5F", 2) == 0 ? '_' : ' ');
        text = at + (escape ? 7 : 1);
    }
    buf_puts(out, text);
}

static void put_string(struct buf *out, const xmlNode *item)
{
    for (const xmlNode *part = item ? item->children : NULL; part != NULL; part = part->next)
        if (xml_is(part, "t r"))
            put_unescaped(out, xml_text(xml_is(part, "r") ? xml_child(part, "t") : part));
}

static void add_string(const xmlNode *node, void *context)
{
    struct workbook *book = context;
    if (!xml_is(node, "si"))
        return;
    struct buf text = { 0 };
    put_string(&text, node);
    g_ptr_array_add(book->strings, arena_take(&book->package->arena, &text));
}

/* Drops quoted words, colours and locales, whose letters would pass for days and months. */
static char *bare_format(const char *code, struct arena *arena)
{
    char *bare = arena_alloc(arena, strlen(code) + 1), *to = bare, closer = '\0';
    for (const char *at = code; *at != '\0'; at++) {
        bool literal = closer != '\0' || (at > code && strchr("\\*", at[-1]) != NULL);
        if (closer == '\0' && at > code && at[-1] == '_')
            continue; /* a space as wide as this character */
        if (*at == closer)
            closer = '\0';
        else if (!literal && (*at == '"' || (*at == '[' && !strchr("hHsS", at[1]))))
            closer = *at == '"' ? '"' : ']';
        else if (!literal || (uint8_t)*at > '~' || (*at == '$' && at[-1] != '['))
            *to++ = g_ascii_tolower(*at);
    }
    return bare;
}

static void add_format(const xmlNode *node, void *context)
{
    struct workbook *book = context;
    long id = xml_number(node, "numFmtId", 0);
    if (xml_is(node, "numFmt") && xml_is(node->parent, "numFmts"))
        g_hash_table_insert(book->custom_formats, GINT_TO_POINTER(id),
                            bare_format(xml_attribute(node, "formatCode"), &book->package->arena));
    if (!xml_is(node, "xf") || !xml_is(node->parent, "cellXfs"))
        return;
    const char *code = g_hash_table_lookup(book->custom_formats, GINT_TO_POINTER(id));
    for (size_t i = 0; code == NULL && i < COUNT(built_in_formats); i++)
        if (id >= built_in_formats[i].first && id <= built_in_formats[i].last)
            code = built_in_formats[i].code;
    g_ptr_array_add(book->formats, (void *)code);
}

static const char *item_at(const GPtrArray *items, long index)
{
    return index >= 0 && index < items->len && items->pdata[index] ? items->pdata[index] : "";
}

static void put_number(struct buf *out, const struct workbook *book, double value,
                       const char *format)
{
    bool time = strpbrk(format, "hs") != NULL;
    bool date = strpbrk(format, "dy") != NULL || (!time && strchr(format, 'm') != NULL);
    if (!(date || time) || !(value > -LAST_DAY && value <= LAST_DAY)) {
        cells_number(out, value, format);
        return;
    }
    int64_t seconds = (int64_t)(value * DAY + (value < 0 ? -0.5 : 0.5));
    /* Excel counts a 29 February 1900 that never was. */
    int64_t epoch =
        book->from_1904 ? DAYS_1904_TO_1970 : DAYS_1900_TO_1970 - (value > 0 && value < 60);
    if (date)
        cells_date(out, seconds - epoch * DAY);
    else /* a clock time, unless it counts [hours] */
        cells_duration(out,
                       strchr(format, '[') == NULL && seconds > 2 * DAY ? seconds % DAY : seconds);
}

static void put_cell(struct buf *out, const struct workbook *book, const xmlNode *cell)
{
    const char *type = xml_attribute(cell, "t"), *value = xml_text(xml_child(cell, "v"));
    const char *format = item_at(book->formats, xml_number(cell, "s", 0));
    const char *formula = xml_text(xml_child(cell, "f"));
    if (book->package->visible && strcmp(format, ";;;") == 0)
        return;
    if (strcmp(type, "inlineStr") == 0)
        put_string(out, xml_child(cell, "is"));
    else if (value[0] == '\0' && formula[0] != '\0' && strcmp(type, "str") != 0)
        buf_printf(out, "=%s", book->package->visible ? "?" : formula); /* never calculated */
    else if (value[0] == '\0')
        return;
    else if (strcmp(type, "s") == 0)
        buf_puts(out, item_at(book->strings, strtol(value, NULL, 10)));
    else if (strcmp(type, "b") == 0)
        buf_puts(out, value[0] == '0' ? "FALSE" : "TRUE");
    else if (strcmp(type, "d") == 0)
        cells_iso_date(out, value);
    else if (type[0] == '\0' || strcmp(type, "n") == 0)
        put_number(out, book, g_ascii_strtod(value, NULL), format);
    else
        put_unescaped(out, value);
}

/* From "C7", counting from 0. A cell with no reference follows the one before. */
static size_t column_of(const xmlNode *cell, size_t next)
{
    size_t column = 0;
    for (const char *at = xml_attribute(cell, "r"); g_ascii_isupper(*at) && column < COLUMNS_MAX;
         at++)
        column = column * 26 + (size_t)(*at - 'A' + 1);
    return column > next ? column - 1 : next;
}

static void write_row(const struct workbook *book, const xmlNode *node)
{
    struct row row = { .out = &book->package->result->text, .for_draft = book->package->visible };
    struct buf text = { 0 };
    size_t next = 0, added = 0;
    for (const xmlNode *cell = node->children; cell != NULL; cell = cell->next) {
        if (!xml_is(cell, "c") || !result_fits(book->package->result))
            continue;
        size_t column = column_of(cell, next);
        next = column + 1;
        buf_truncate(&text, 0);
        put_cell(&text, book, cell);
        for (; text.len > 0 && added <= column && added < COLUMNS_MAX; added++)
            if (!book->invisible_columns[added])
                row_add(&row, added == column ? buf_slice(&text) : slice_of(""));
    }
    row_end(&row);
    buf_free(&text);
}

static bool is_invisible(const struct workbook *book, const xmlNode *node, const char *size)
{
    return book->package->visible &&
           (xml_flag(node, "hidden") || strcmp(xml_attribute(node, size), "0") == 0);
}

static void visit_sheet(const xmlNode *node, void *context)
{
    struct workbook *book = context;
    if (xml_is(node, "row") && !is_invisible(book, node, "ht"))
        write_row(book, node);
    if (xml_is(node, "col") && is_invisible(book, node, "width"))
        for (long i = MAX(xml_number(node, "min", 1), 1), last = xml_number(node, "max", 0);
             i <= last && i <= COLUMNS_MAX; i++)
            book->invisible_columns[i - 1] = true;
}

static void visit_workbook(const xmlNode *node, void *context)
{
    struct workbook *book = context;
    struct package *package = book->package;
    if (xml_is(node, "workbookPr"))
        book->from_1904 |= xml_flag(node, "date1904");
    bool invisible = word_in(slice_of(xml_attribute(node, "state")), "hidden veryHidden");
    if (!xml_is(node, "sheet") || (invisible && package->visible))
        return;
    cells_sheet_heading(&package->result->text, xml_attribute(node, "name"), invisible);
    memset(book->invisible_columns, 0, sizeof book->invisible_columns);
    xml_walk(package, package_part(package, relations_target(&book->relations, node)), "row",
             visit_sheet, book);
}

void write_xlsx(struct package *package, const char *main)
{
    package->result->shape = PB__READING__SHAPE__TABLE;
    struct workbook book = {
        .package = package,
        .relations = relations_of(package, main),
        .strings = g_ptr_array_new(),
        .formats = g_ptr_array_new(),
        .custom_formats = g_hash_table_new(NULL, NULL),
    };
    const char *strings = relations_first(&book.relations, "sharedStrings");
    const char *styles = relations_first(&book.relations, "styles");
    if (strings != NULL)
        xml_walk(package, package_part(package, strings), "si", add_string, &book);
    if (styles != NULL)
        xml_walk(package, package_part(package, styles), "", add_format, &book);
    xml_walk(package, package_part(package, main), "", visit_workbook, &book);
    relations_free(&book.relations);
    g_ptr_array_unref(book.strings);
    g_ptr_array_unref(book.formats);
    g_hash_table_destroy(book.custom_formats);
}
