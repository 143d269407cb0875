#include "agents/inside/reader/xlsx_styles.h"

#include <math.h>
#include <string.h>

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/colours.h"
#include "agents/inside/reader/docx_styles.h"
#include "base/utf8.h"

enum { TINY_POINTS = 2 };

struct gathering {
    struct arena *arena;
    GHashTable *formats;
    GArray *fonts, *fills;
    GPtrArray *styles;
};

/* Black and white have fixed places in every theme and palette. Other places are not looked up. */
static long colour_in(const xmlNode *node)
{
    enum { AUTOMATIC = 64, SHADES = 256 };
    long theme = xml_number(node, "theme", -1);
    long indexed = xml_number(node, "indexed", -1);
    double tint = g_ascii_strtod(xml_attribute(node, "tint"), NULL);
    if (indexed == 1 || indexed == 9 || (theme == 0 && tint > -0.01))
        return COLOUR_WHITE;
    if (indexed == 0 || indexed == 8 || (theme == 1 && tint < 0.01))
        return COLOUR_BLACK;
    if (indexed >= AUTOMATIC)
        return COLOUR_UNSET;
    if (indexed >= 0)
        return COLOUR_NUMBERED + indexed;
    if (theme < 0)
        return colour_of(slice_of(xml_attribute(node, "rgb")));
    if (theme >= SHADES || !(fabs(tint) <= 1))
        return COLOUR_UNKNOWN;
    return COLOUR_NUMBERED + (theme + 1) * SHADES + lround((tint + 1) * 100);
}

static struct cell_font font_from(const xmlNode *node)
{
    struct cell_font font = {
        .look = { .struck = word_is_on(node, "strike"),
                  .font = symbol_font_named(word_setting(node, "name rFont")) },
        .tiny = xml_number(xml_child(node, "sz"), "val", 11) <= TINY_POINTS,
        .ink = colour_in(xml_child(node, "color")),
    };
    if (strcmp(word_setting(node, "vertAlign"), "superscript") == 0)
        font.look.height = RAISED;
    else if (strcmp(word_setting(node, "vertAlign"), "subscript") == 0)
        font.look.height = LOWERED;
    return font;
}

static long ground_of(const xmlNode *fill)
{
    const xmlNode *pattern = xml_child(fill, "patternFill");
    if (strcmp(xml_attribute(pattern, "patternType"), "solid") == 0)
        return colour_or(colour_in(xml_child(pattern, "fgColor")), COLOUR_BLACK);
    if (xml_child(fill, "gradientFill") != NULL)
        return COLOUR_UNKNOWN;
    return COLOUR_UNSET;
}

static void add_style(struct gathering *all, const xmlNode *node)
{
    struct cell_style *style = arena_alloc(all->arena, sizeof *style);
    long format = xml_number(node, "numFmtId", 0);
    style->format = g_hash_table_lookup(all->formats, GINT_TO_POINTER(format));
    if (style->format == NULL) {
        style->format = number_format_parse(number_format_built_in(format), all->arena);
        g_hash_table_insert(all->formats, GINT_TO_POINTER(format), (void *)style->format);
    }
    long font = xml_number(node, "fontId", 0);
    if (font >= 0 && font < all->fonts->len)
        style->font = g_array_index(all->fonts, struct cell_font, font);
    style->ground = COLOUR_UNSET;
    long fill = xml_number(node, "fillId", 0);
    if (fill >= 0 && fill < all->fills->len)
        style->ground = g_array_index(all->fills, long, fill);
    g_ptr_array_add(all->styles, style);
}

static void visit_style(const xmlNode *node, void *context)
{
    struct gathering *all = context;
    if (xml_is(node, "numFmt") && xml_is(node->parent, "numFmts")) {
        const void *format = number_format_parse(xml_attribute(node, "formatCode"), all->arena);
        long id = xml_number(node, "numFmtId", 0);
        g_hash_table_insert(all->formats, GINT_TO_POINTER(id), (void *)format);
    } else if (xml_is(node, "font") && xml_is(node->parent, "fonts")) {
        struct cell_font font = font_from(node);
        g_array_append_val(all->fonts, font);
    } else if (xml_is(node, "fill") && xml_is(node->parent, "fills")) {
        long ground = ground_of(node);
        g_array_append_val(all->fills, ground);
    } else if (xml_is(node, "xf") && xml_is(node->parent, "cellXfs")) {
        add_style(all, node);
    }
}

GPtrArray *cell_styles_read(struct package *package, const char *path)
{
    struct gathering all = {
        .arena = &package->arena,
        .formats = g_hash_table_new(NULL, NULL),
        .fonts = g_array_new(FALSE, FALSE, sizeof(struct cell_font)),
        .fills = g_array_new(FALSE, FALSE, sizeof(long)),
        .styles = g_ptr_array_new(),
    };
    if (path != NULL)
        xml_walk(package, package_part(package, path), "font fill", visit_style, &all);
    if (all.styles->len == 0)
        add_style(&all, NULL);
    g_hash_table_destroy(all.formats);
    g_array_unref(all.fonts);
    g_array_unref(all.fills);
    return all.styles;
}

bool cell_font_is_unseen(const struct cell_style *style, const struct cell_font *font)
{
    return font->tiny || colour_is_lost(font->ink, style->ground);
}

/* The character that `text` starts with if it is written as "_x000D_", or else -1. */
static int32_t escaped_at(const char *text)
{
    const char *digits = text + strlen("_x");
    if (strspn(digits, "0123456789ABCDEFabcdef") != 4 || digits[4] != '_')
        return -1;
    return (int32_t)strtol(digits, NULL, 16);
}

char *excel_unescaped(const char *text, struct arena *arena)
{
    struct buf out = { 0 };
    for (const char *at = strstr(text, "_x"); at != NULL; at = strstr(text, "_x")) {
        buf_append(&out, (struct slice){ text, (size_t)(at - text) });
        int32_t point = escaped_at(at);
        if (point < 0) {
            buf_putc(&out, '_');
            text = at + 1;
            continue;
        }
        if (point < ' ' && point != '\n')
            point = ' ';
        utf8_put(&out, point);
        text = at + strlen("_x000D_");
    }
    buf_puts(&out, text);
    return arena_take(arena, &out);
}

struct piece *pieces_of(const xmlNode *item, struct arena *arena)
{
    struct piece *first = NULL;
    struct piece **next = &first;
    for (const xmlNode *part = xml_child(item, "t r"); part != NULL; part = part->next) {
        if (!xml_is(part, "t r"))
            continue;
        const xmlNode *words = part;
        if (xml_is(part, "r"))
            words = xml_child(part, "t");
        struct piece *piece = arena_alloc(arena, sizeof *piece);
        piece->text = excel_unescaped(xml_text(words), arena);
        if (xml_child(part, "rPr") != NULL) {
            struct cell_font font = font_from(xml_child(part, "rPr"));
            piece->font = arena_copy(arena, &font, sizeof font);
        }
        *next = piece;
        next = &piece->next;
    }
    return first;
}

void pieces_write(struct buf *out, const struct piece *pieces, const struct cell_style *style,
                  bool for_draft)
{
    struct pen pen = { 0 };
    for (const struct piece *piece = pieces; piece != NULL; piece = piece->next) {
        const struct cell_font *font = piece->font;
        if (font == NULL)
            font = &style->font;
        if (!for_draft || !cell_font_is_unseen(style, font))
            pen_write(&pen, out, font->look, slice_of(piece->text));
    }
}

bool excel_place(const char **reference, size_t *row, size_t *column)
{
    const char *at = *reference;
    size_t letters = 0;
    for (; g_ascii_isupper(*at) && letters <= COLUMNS_MAX; at++)
        letters = letters * 26 + (size_t)(*at - 'A' + 1);
    char *end;
    long number = strtol(at, &end, 10);
    if (letters == 0 || letters > COLUMNS_MAX || number < 1)
        return false;
    *column = letters - 1;
    *row = (size_t)number - 1;
    *reference = end;
    return true;
}
