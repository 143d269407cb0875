#include "agents/inside/reader/old_word_parts.h"

#include <string.h>

#include "base/utf8.h"

enum { OLD_LEVELS = 9, NO_RESULT = 25, DATA_HEADER_SIZE = 68 };
enum { EDGE_TOLERANCE = 100 }; /* in twentieths of a point: under 2 mm */
enum { EDGES_MAX = 256 };
#define PICTURE_MAX (7 * MIB) /* in base64, this is near libxml2's limit for a text */

void put_xml_text(struct buf *out, struct slice text)
{
    while (text.len > 0) {
        int32_t point = utf8_next(&text);
        if (point == '&' || point == '<' || point == '>' || point == '"')
            buf_printf(out, "&#%d;", point);
        else if (point < 0 || point == 0xFFFE || point == 0xFFFF)
            utf8_put(out, UTF8_REPLACEMENT);
        else if (point >= ' ' || point == '\t' || point == '\n')
            utf8_put(out, point);
    }
}

const char *old_colour(unsigned number)
{
    static const char *const colours[] = { "auto",   "000000", "0000FF", "00FFFF", "00FF00",
                                           "FF00FF", "FF0000", "FFFF00", "FFFFFF", "000080",
                                           "008080", "008000", "800080", "800000", "808000",
                                           "808080", "C0C0C0" };
    return colours[number < COUNT(colours) ? number : 0];
}

void put_shading(struct buf *out, SHD shading)
{
    enum { SOLID = 1 };
    buf_printf(out, "<shd val='%s' color='%s' fill='%s'/>",
               shading.ipat == SOLID ? "solid" : "clear", old_colour(shading.icoFore),
               old_colour(shading.icoBack));
}

static const char *numerals_of(const LVL *level)
{
    static const char *const names[256] = {
        [1] = "upperRoman",
        [2] = "lowerRoman",
        [3] = "upperLetter",
        [4] = "lowerLetter",
        [5] = "ordinal",
        [6] = "cardinalText",
        [11] = "japaneseCounting",
        [18] = "decimalEnclosedCircle",
        [22] = "decimalZero",
        [23] = "bullet",
        [37] = "chineseCounting",
        [39] = "chineseCountingThousand",
        [45] = "hebrew1",
        [47] = "hebrew2",
        [58] = "russianLower",
        [59] = "russianUpper",
        [255] = "none",
    };
    if (names[level->lvlf.nfc] == NULL)
        return "decimal";
    return names[level->lvlf.nfc];
}

static void put_level(struct buf *out, const LVL *level, unsigned depth)
{
    struct buf pattern = { 0 };
    for (size_t i = 1; level->numbertext != NULL && i <= level->numbertext[0]; i++) {
        if (level->numbertext[i] < OLD_LEVELS)
            buf_printf(&pattern, "%%%d", level->numbertext[i] + 1);
        else
            utf8_put(&pattern, level->numbertext[i]);
    }
    buf_printf(out, "<lvl ilvl='%u'><start val='%u'/><numFmt val='%s'/><isLgl val='%d'/>", depth,
               level->lvlf.iStartAt, numerals_of(level), level->lvlf.fLegal);
    if (level->lvlf.fNoRestart)
        buf_printf(out, "<lvlRestart val='%d'/>", level->lvlf.reserved2 & 0xFF);
    buf_puts(out, "<lvlText val=\"");
    put_xml_text(out, buf_slice(&pattern));
    buf_puts(out, "\"/></lvl>");
    buf_free(&pattern);
}

static void put_override(struct buf *out, const LFOLVL *override, const LVL *level)
{
    buf_printf(out, "<lvlOverride ilvl='%d'>", override->ilvl);
    if (override->fFormatting)
        put_level(out, level, override->ilvl);
    if (override->fStartAt && override->fFormatting)
        buf_printf(out, "<startOverride val='%u'/>", level->lvlf.iStartAt);
    else if (override->fStartAt)
        buf_printf(out, "<startOverride val='%u'/>", override->iStartAt);
    buf_puts(out, "</lvlOverride>");
}

void put_numbering(struct buf *out, const wvParseStruct *parser)
{
    for (size_t i = 0; i < parser->noofLST; i++) {
        const LST *shape = &parser->lst[i];
        buf_printf(out, "<abstractNum abstractNumId='%u'>", shape->lstf.lsid & G_MAXINT32);
        for (unsigned depth = 0; depth < (shape->lstf.fSimpleList ? 1 : OLD_LEVELS); depth++)
            put_level(out, &shape->lvl[depth], depth);
        buf_puts(out, "</abstractNum>");
    }
    size_t override = 0; /* those of all lists are in one array */
    for (size_t i = 0; i < parser->nolfo; i++) {
        const LFO *list = &parser->lfo[i];
        buf_printf(out, "<num numId='%zu'><abstractNumId val='%u'/>", i + 1,
                   list->lsid & G_MAXINT32);
        for (size_t j = 0; j < list->clfolvl && parser->lfolvl != NULL; j++, override++)
            put_override(out, &parser->lfolvl[override], &parser->lvl[override]);
        buf_puts(out, "</num>");
    }
}

/* Little-endian. 0 past the end. */
static uint32_t take_number(struct slice *rest, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size && rest->len > 0; i++) {
        number |= (uint32_t)(uint8_t)rest->ptr[0] << (8 * i);
        *rest = slice_skip(*rest, 1);
    }
    return number;
}

/* A count, and that many units of UTF-16. `out` may be NULL. */
static void take_string(struct slice *rest, struct buf *out)
{
    for (uint32_t count = take_number(rest, 2); count > 0 && rest->len > 0; count--) {
        uint32_t unit = take_number(rest, 2);
        if (out != NULL)
            utf8_put(out, (int32_t)unit);
    }
}

static void skip_ended_strings(struct slice *rest, int count)
{
    for (; count > 0; count--) {
        take_string(rest, NULL);
        take_number(rest, 2);
    }
}

/* What follows the header of the record at `at`. */
static struct slice record_at(struct slice data, uint32_t at)
{
    if (at >= data.len)
        return slice_of("");
    struct slice record = slice_skip(data, at);
    struct slice rest = record;
    uint32_t size = take_number(&rest, 4);
    if (size < DATA_HEADER_SIZE || size > record.len)
        return slice_of("");
    return (struct slice){ record.ptr + DATA_HEADER_SIZE, size - DATA_HEADER_SIZE };
}

/* libwv does not read these. The layout is FFData, in Microsoft's [MS-DOC] 2.9.78. */
void put_form_field(struct buf *text, struct slice data, uint32_t at)
{
    enum { BOX = 1, DROP_DOWN = 2 };
    struct slice rest = record_at(data, at);
    if (take_number(&rest, 4) != UINT32_MAX)
        return;
    uint32_t bits = take_number(&rest, 2);
    uint32_t type = bits & 3;
    uint32_t chosen = bits >> 2 & 31;
    take_number(&rest, 4);        /* its length and size */
    skip_ended_strings(&rest, 1); /* its name */
    uint32_t usual = take_number(&rest, 2);
    if (chosen == NO_RESULT)
        chosen = usual;
    if (type == BOX)
        buf_puts(text, chosen != 0 ? "☒" : "☐");
    if (type != DROP_DOWN)
        return;
    skip_ended_strings(&rest, 5); /* its format, help texts and macros */
    take_number(&rest, 2);
    uint32_t count = take_number(&rest, 2);
    take_number(&rest, 2);
    for (uint32_t i = 0; i < count && i <= chosen; i++)
        take_string(&rest, i == chosen ? text : NULL);
}

/* A PNG or a JPEG is stored whole, at the end of its record. */
void put_picture(struct buf *out, struct slice data, uint32_t at)
{
    struct slice record = record_at(data, at);
    size_t searched = MIN(record.len, 4 * KIB);
    const char *start = memmem(record.ptr, searched, "\x89PNG", 4);
    if (start == NULL)
        start = memmem(record.ptr, searched, "\xFF\xD8\xFF", 3);
    buf_puts(out, "<r><binData>");
    if (start != NULL && record.len <= PICTURE_MAX) {
        char *base64 =
            g_base64_encode((const guchar *)start, record.len - (size_t)(start - record.ptr));
        buf_puts(out, base64);
        g_free(base64);
    }
    buf_puts(out, "</binData></r>");
}

struct old_row {
    GPtrArray *cells;
    int edges[itcMax + 1];
    bool covered[itcMax];
    SHD shading[itcMax];
    size_t count; /* of the cells whose edges are known */
};

void table_end_cell(struct old_table *table)
{
    if (table->cells == NULL)
        table->cells = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(table->cells, g_strdup(buf_text(&table->cell)));
    buf_free(&table->cell);
}

void table_end_row(struct old_table *table, const TAP *row)
{
    if (table->cell.len > 0)
        table_end_cell(table);
    if (table->cells == NULL)
        return;
    struct old_row *ended = g_new0(struct old_row, 1);
    ended->cells = table->cells;
    table->cells = NULL;
    if (row != NULL && row->itcMac <= itcMax && row->itcMac == (int)ended->cells->len)
        ended->count = ended->cells->len;
    for (size_t i = 0; i < ended->count; i++) {
        ended->edges[i] = row->rgdxaCenter[i];
        ended->edges[i + 1] = row->rgdxaCenter[i + 1];
        ended->shading[i] = row->rgshd[i];
        ended->covered[i] = row->rgtc[i].fVertMerge && !row->rgtc[i].fVertRestart;
    }
    if (table->rows == NULL)
        table->rows = g_ptr_array_new();
    g_ptr_array_add(table->rows, ended);
}

/* Where the table's columns start. */
struct grid {
    int edges[EDGES_MAX];
    size_t count;
};

static size_t columns_before(const struct grid *grid, int edge)
{
    size_t count = 0;
    for (size_t i = 0; i < grid->count; i++)
        count += grid->edges[i] < edge - EDGE_TOLERANCE;
    return count;
}

static void add_edge(struct grid *grid, int edge)
{
    for (size_t i = 0; i < grid->count; i++)
        if (abs(grid->edges[i] - edge) <= EDGE_TOLERANCE)
            return;
    if (grid->count < EDGES_MAX) {
        grid->edges[grid->count] = edge;
        grid->count++;
    }
}

/* Empty if all rows have as many cells, which then are the columns. */
static struct grid grid_of(const GPtrArray *rows)
{
    struct grid grid = { 0 };
    const struct old_row *first = rows->pdata[0];
    bool regular = true;
    for (size_t i = 0; i < rows->len; i++) {
        const struct old_row *row = rows->pdata[i];
        if (row->cells->len != first->cells->len)
            regular = false;
        for (size_t j = 0; j < row->count; j++)
            add_edge(&grid, row->edges[j]);
    }
    if (regular)
        grid.count = 0;
    return grid;
}

static void put_row(struct buf *out, const struct old_row *row, const struct grid *grid)
{
    size_t skipped = 0;
    if (row->count > 0)
        skipped = columns_before(grid, row->edges[0]);
    buf_printf(out, "<tr><trPr><gridBefore val='%zu'/></trPr>", skipped);
    for (size_t i = 0; i < row->cells->len; i++) {
        buf_puts(out, "<tc><tcPr>");
        if (i < row->count && row->edges[i + 1] > row->edges[i])
            buf_printf(out, "<gridSpan val='%zu'/>",
                       columns_before(grid, row->edges[i + 1]) -
                           columns_before(grid, row->edges[i]));
        if (i < row->count)
            put_shading(out, row->shading[i]);
        if (i < row->count && row->covered[i])
            buf_puts(out, "<vMerge/>");
        buf_printf(out, "</tcPr>%s</tc>", (const char *)row->cells->pdata[i]);
    }
    buf_puts(out, "</tr>");
}

void table_end(struct old_table *table, struct buf *out)
{
    table_end_row(table, NULL);
    if (table->rows == NULL)
        return;
    struct grid grid = grid_of(table->rows);
    buf_puts(out, "<tbl>");
    for (size_t i = 0; i < table->rows->len; i++) {
        struct old_row *row = table->rows->pdata[i];
        put_row(out, row, &grid);
        g_ptr_array_unref(row->cells);
        g_free(row);
    }
    buf_puts(out, "</tbl>");
    g_clear_pointer(&table->rows, g_ptr_array_unref);
}
