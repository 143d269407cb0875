#include "agents/inside/reader/xlsx_styles.h"

#include <string.h>

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/docx_styles.h"

enum { TINY_POINTS = 2 };

struct gathering {
    struct arena *arena;
    GHashTable *formats;
    GArray *fonts, *fills;
    GPtrArray *styles;
};

static bool is_white(const xmlNode *colour)
{
    const char *tint = xml_attribute(colour, "tint");
    if (xml_number(colour, "theme", -1) == 0)
        return g_ascii_strtod(tint, NULL) > -0.01;
    long indexed = xml_number(colour, "indexed", -1);
    if (indexed == 1 || indexed == 9)
        return true;
    return word_in(slice_of(xml_attribute(colour, "rgb")), "ffffff 00ffffff ffffffff");
}

static struct cell_font font_from(const xmlNode *node)
{
    struct cell_font font = {
        .look = { .struck = word_is_on(node, "strike"),
                  .font = symbol_font_named(word_setting(node, "name rFont")) },
        .tiny = xml_number(xml_child(node, "sz"), "val", 11) <= TINY_POINTS,
        .white = is_white(xml_child(node, "color")),
    };
    if (strcmp(word_setting(node, "vertAlign"), "superscript") == 0)
        font.look.height = RAISED;
    else if (strcmp(word_setting(node, "vertAlign"), "subscript") == 0)
        font.look.height = LOWERED;
    return font;
}

static bool is_filled(const xmlNode *fill)
{
    const xmlNode *pattern = xml_child(fill, "patternFill");
    if (strcmp(xml_attribute(pattern, "patternType"), "solid") == 0)
        return !is_white(xml_child(pattern, "fgColor"));
    return xml_child(fill, "gradientFill") != NULL;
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
    long fill = xml_number(node, "fillId", 0);
    if (fill >= 0 && fill < all->fills->len)
        style->filled = g_array_index(all->fills, bool, fill);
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
        bool filled = is_filled(node);
        g_array_append_val(all->fills, filled);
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
        .fills = g_array_new(FALSE, FALSE, sizeof(bool)),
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
    return font->tiny || (font->white && !style->filled);
}

char *excel_unescaped(const char *text, struct arena *arena)
{
    struct buf out = { 0 };
    for (const char *at = strstr(text, "_x00"); at != NULL; at = strstr(text, "_x00")) {
        bool escape = g_ascii_isxdigit(at[4]) && g_ascii_isxdigit(at[5]) && at[6] == '_';
        buf_append(&out, (struct slice){ text, (size_t)(at - text) });
        buf_putc(&out, !escape || strncmp(at + 4, "5F", 2) == 0 ? '_' : ' ');
        text = at + (escape ? 7 : 1);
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
