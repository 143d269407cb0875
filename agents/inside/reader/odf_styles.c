#include "agents/inside/reader/odf_styles.h"

#include <string.h>

enum { STYLE_CHAIN_MAX = 16, TINY_POINTS = 2 };

struct style {
    const char *parent;
    struct odf_style own;
    struct look look;
    bool sets_struck, sets_height, sets_font;
};

/* OpenDocument names numerals by their first few. */
static const struct {
    const char *start, *numerals;
} numerals[] = {
    { "a", "lowerLetter" },      { "A", "upperLetter" },
    { "i", "lowerRoman" },       { "I", "upperRoman" },
    { "01", "decimalZero" },     { "1st", "ordinal" },
    { "One", "cardinalText" },   { "а", "russianLower" },
    { "А", "russianUpper" },     { "①", "decimalEnclosedCircle" },
    { "一", "chineseCounting" }, { "ア", "aiueo" },
    { "א", "hebrew2" },          { "가", "ganada" },
};

bool odf_has(const xmlNode *node, const char *attribute, const char *values)
{
    return word_in(slice_of(xml_attribute(node, attribute)), values);
}

static const struct symbol_font *font_of_family(const char *family)
{
    char *name = g_strstrip(g_strdelimit(g_strdup(family), "'\"", ' '));
    const struct symbol_font *font = symbol_font_named(name);
    g_free(name);
    return font;
}

/* False if the properties name no font. */
static bool find_font(const struct odf_styles *styles, const xmlNode *properties,
                      const struct symbol_font **font)
{
    const char *name = xml_attribute(properties, "font-name");
    if (name[0] == '\0')
        name = xml_attribute(properties, "font-family");
    *font = g_hash_table_lookup(styles->fonts, name);
    if (*font == NULL)
        *font = font_of_family(name);
    return name[0] != '\0';
}

static void read_look(const struct odf_styles *styles, const xmlNode *properties,
                      struct style *style)
{
    const char *line = xml_attribute(properties, "text-line-through-style");
    if (line[0] == '\0')
        line = xml_attribute(properties, "text-line-through-type");
    style->sets_struck = line[0] != '\0';
    style->look.struck = style->sets_struck && strcmp(line, "none") != 0;
    const char *position =
        xml_attribute(properties, "text-position"); /* "super 58%" or "33% 58%" */
    long percent = strtol(position, NULL, 10);
    style->sets_height = position[0] != '\0';
    if (g_str_has_prefix(position, "super") || percent > 0)
        style->look.height = RAISED;
    else if (g_str_has_prefix(position, "sub") || percent < 0)
        style->look.height = LOWERED;
    if (g_str_has_suffix(position, " 100%"))
        style->look.height = ON_THE_LINE; /* only nudged, at its full size */
    style->sets_font = find_font(styles, properties, &style->look.font);
}

static bool is_tiny(const xmlNode *properties)
{
    const char *size = xml_attribute(properties, "font-size");
    return g_str_has_suffix(size, "pt") && g_ascii_strtod(size, NULL) <= TINY_POINTS;
}

static long colour_in(const xmlNode *properties, const char *attribute)
{
    return colour_of(slice_of(xml_attribute(properties, attribute)));
}

static long ground_in(const xmlNode *properties)
{
    if (odf_has(properties, "fill", "solid"))
        return colour_in(properties, "fill-color");
    return colour_in(properties, "background-color");
}

static void add_style(struct odf_styles *styles, const xmlNode *node)
{
    struct style *style = arena_alloc(styles->arena, sizeof *style);
    style->parent = arena_strdup(styles->arena, xml_attribute(node, "parent-style-name"));
    if (xmlHasProp(node, (const xmlChar *)"list-style-name") != NULL)
        style->own.list = arena_strdup(styles->arena, xml_attribute(node, "list-style-name"));
    style->own.ground = COLOUR_UNSET;
    for (const xmlNode *part = node->children; part != NULL; part = part->next) {
        if (part->type != XML_ELEMENT_NODE)
            continue;
        if (odf_has(part, "display", "none false") || odf_has(part, "visibility", "hidden"))
            style->own.invisible = true;
        if (!xml_is(part, "text-properties"))
            style->own.ground = colour_or(style->own.ground, ground_in(part));
    }
    const xmlNode *of_text = xml_child(node, "text-properties");
    style->own.invisible |= is_tiny(of_text);
    style->own.ink = colour_in(of_text, "color");
    style->own.marker = colour_in(of_text, "background-color");
    read_look(styles, of_text, style);
    g_hash_table_insert(styles->styles, arena_strdup(styles->arena, xml_attribute(node, "name")),
                        style);
}

static const char *numerals_for(const char *format)
{
    if (format[0] == '\0')
        return "none";
    for (size_t i = 0; i < COUNT(numerals); i++)
        if (g_str_has_prefix(format, numerals[i].start))
            return numerals[i].numerals;
    return "decimal";
}

static struct level numbered_level(const xmlNode *node, long depth, struct arena *arena)
{
    struct level level = { .start = xml_number(node, "start-value", 1), .kept_from = LEVELS };
    if (xmlHasProp(node, (const xmlChar *)"num-format") == NULL) {
        level.numerals = "decimal";
        level.pattern = arena_printf(arena, "%%%c.", (char)('1' + depth));
        return level;
    }
    level.numerals = numerals_for(xml_attribute(node, "num-format"));
    struct buf pattern = { 0 };
    buf_puts(&pattern, xml_attribute(node, "num-prefix"));
    long first = depth + 1 - xml_number(node, "display-levels", 1);
    if (strcmp(level.numerals, "none") == 0)
        first = depth;
    for (long shown = MAX(first, 0); shown < depth; shown++)
        buf_printf(&pattern, "%%%c.", (char)('1' + shown));
    buf_printf(&pattern, "%%%c%s", (char)('1' + depth), xml_attribute(node, "num-suffix"));
    level.pattern = arena_take(arena, &pattern);
    return level;
}

static void add_list_style(struct odf_styles *styles, const xmlNode *node)
{
    struct odf_list_style *list = arena_alloc(styles->arena, sizeof *list);
    for (const xmlNode *part = node->children; part != NULL; part = part->next) {
        if (part->type != XML_ELEMENT_NODE)
            continue;
        long depth = xml_number(part, "level", 1) - 1;
        if (depth < 0 || depth >= LEVELS)
            continue;
        struct level *level = &list->levels[depth];
        if (xml_is(part, "list-level-style-number outline-level-style")) {
            *level = numbered_level(part, depth, styles->arena);
        } else {
            level->pattern = arena_strdup(styles->arena, xml_attribute(part, "bullet-char"));
            find_font(styles, xml_child(part, "text-properties"), &level->font);
        }
    }
    const char *name = xml_attribute(node, "name");
    if (name[0] != '\0')
        g_hash_table_insert(styles->lists, arena_strdup(styles->arena, name), list);
    if (xml_is(node, "outline-style"))
        styles->outline = list;
}

void odf_styles_add(struct odf_styles *styles, const xmlNode *node)
{
    if (xml_is(node, "style"))
        add_style(styles, node);
    else if (xml_is(node, "font-face"))
        g_hash_table_insert(styles->fonts, arena_strdup(styles->arena, xml_attribute(node, "name")),
                            (void *)font_of_family(xml_attribute(node, "font-family")));
    else
        add_list_style(styles, node);
}

/* The style and those that it inherits from, nearest first. Gives their number. */
static size_t chain_of(const struct odf_styles *styles, const char *name,
                       const struct style *chain[static STYLE_CHAIN_MAX])
{
    size_t count = 0;
    for (; count < STYLE_CHAIN_MAX && name[0] != '\0'; count++) {
        chain[count] = g_hash_table_lookup(styles->styles, name);
        if (chain[count] == NULL)
            break;
        name = chain[count]->parent;
    }
    return count;
}

void odf_inherit_colours(struct odf_style *inner, struct odf_style outer)
{
    inner->ink = colour_or(inner->ink, outer.ink);
    inner->marker = colour_or(inner->marker, outer.marker);
    inner->ground = colour_or(inner->ground, outer.ground);
}

/* Automatic ink turns white in a dark cell. But a black marker is meant to hide it. */
bool odf_is_lost_in_its_ground(struct odf_style style)
{
    if (style.ink == COLOUR_UNSET)
        return colour_is_lost(style.ink, style.marker);
    return colour_is_lost(style.ink, colour_or(style.marker, style.ground));
}

struct odf_style odf_style_named(const struct odf_styles *styles, const char *name)
{
    const struct style *chain[STYLE_CHAIN_MAX];
    struct odf_style sum = { .ink = COLOUR_UNSET, .marker = COLOUR_UNSET, .ground = COLOUR_UNSET };
    for (size_t i = 0, count = chain_of(styles, name, chain); i < count; i++) {
        sum.invisible |= chain[i]->own.invisible;
        odf_inherit_colours(&sum, chain[i]->own);
        if (sum.list == NULL)
            sum.list = chain[i]->own.list;
    }
    return sum;
}

struct look odf_look(const struct odf_styles *styles, const char *name, struct look outer)
{
    const struct style *chain[STYLE_CHAIN_MAX];
    struct look look = outer;
    for (size_t i = chain_of(styles, name, chain); i > 0; i--) {
        const struct style *style = chain[i - 1];
        if (style->sets_struck)
            look.struck = style->look.struck;
        if (style->sets_height)
            look.height = style->look.height;
        if (style->sets_font)
            look.font = style->look.font;
    }
    return look;
}

struct odf_styles odf_styles_new(struct arena *arena)
{
    return (struct odf_styles){
        .arena = arena,
        .styles = g_hash_table_new(g_str_hash, g_str_equal),
        .lists = g_hash_table_new(g_str_hash, g_str_equal),
        .fonts = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void odf_styles_free(struct odf_styles *styles)
{
    g_hash_table_destroy(styles->styles);
    g_hash_table_destroy(styles->lists);
    g_hash_table_destroy(styles->fonts);
}
