#include "agents/inside/reader/docx_styles.h"

#include <string.h>

#include "agents/inside/reader/clauses.h"
#include "agents/inside/reader/colours.h"

enum { STYLE_CHAIN_MAX = 16, TINY_HALF_POINTS = 4, UNSET = COLOUR_UNSET };
enum { AUTOMATIC = COLOUR_NUMBERED }; /* ink that is black, but turns white on dark shading */
enum { TINY_ON_A_SLIDE = 200 };       /* in hundredths of a point */
#define DEFAULTS " defaults"          /* no style's id has a space */

/* What a run, a paragraph or a style sets. Each is UNSET, or NULL, if it is inherited. */
struct style {
    const char *based_on, *font;
    long hidden, tiny, struck, struck_twice, height;
    long ink, marker, shading; /* colours */
    long heading, list, depth;
};

struct shape {
    struct level levels[LEVELS];
    const char *styles[LEVELS]; /* a level may name the style that is numbered by it */
    const char *link;           /* a style whose list has the real levels */
    struct counts counts;       /* lists of one shape go on from each other */
};

struct list {
    long shape;
    struct level *own_levels[LEVELS];
    long restart_at[LEVELS]; /* for its first item at that level; else UNSET */
};

const char *word_setting(const xmlNode *properties, const char *name)
{
    return xml_attribute(xml_child(properties, name), "val");
}

bool word_is_on(const xmlNode *properties, const char *name)
{
    if (xml_child(properties, name) == NULL)
        return false;
    return !word_in(slice_of(word_setting(properties, name)), "0 false off");
}

static long number_in(const xmlNode *properties, const char *name, long fallback)
{
    return xml_number(xml_child(properties, name), "val", fallback);
}

static long switch_in(const xmlNode *properties, const char *name)
{
    if (xml_child(properties, name) == NULL)
        return UNSET;
    return word_is_on(properties, name);
}

static long shading_in(const xmlNode *properties)
{
    const xmlNode *shading = xml_child(properties, "shd");
    if (strcmp(xml_attribute(shading, "val"), "solid") == 0) /* the pattern covers the fill */
        return colour_or(colour_of(slice_of(xml_attribute(shading, "color"))), COLOUR_BLACK);
    return colour_of(slice_of(xml_attribute(shading, "fill")));
}

static long ink_in(const xmlNode *properties)
{
    if (xml_child(properties, "color") == NULL)
        return COLOUR_UNSET;
    return colour_or(colour_of(slice_of(word_setting(properties, "color"))), AUTOMATIC);
}

static const char *font_in(const xmlNode *properties)
{
    const char *font = xml_attribute(xml_child(properties, "rFonts"), "ascii");
    if (font[0] == '\0')
        font = xml_attribute(xml_child(properties, "rFonts"), "hAnsi");
    if (font[0] == '\0')
        font = xml_attribute(xml_child(properties, "latin"), "typeface");
    if (font[0] != '\0')
        return font;
    if (xml_attribute(xml_child(properties, "rFonts"), "asciiTheme")[0] != '\0')
        return "";
    return NULL;
}

static long height_in(const xmlNode *properties)
{
    const char *height = word_setting(properties, "vertAlign");
    const char *baseline = xml_attribute(properties, "baseline"); /* on a slide */
    if (strcmp(height, "superscript") == 0 || strtol(baseline, NULL, 10) > 0)
        return RAISED;
    if (strcmp(height, "subscript") == 0 || baseline[0] == '-')
        return LOWERED;
    if (height[0] != '\0')
        return ON_THE_LINE;
    return UNSET;
}

/* The result borrows from the nodes, either of which may be NULL. */
static struct style style_from(const xmlNode *of_run, const xmlNode *of_paragraph)
{
    const xmlNode *numbering = xml_child(of_paragraph, "numPr");
    struct style style = {
        .font = font_in(of_run),
        .hidden = switch_in(of_run, "vanish"),
        .tiny = UNSET,
        .ink = ink_in(of_run),
        .marker = colour_of(slice_of(word_setting(of_run, "highlight"))),
        .shading = colour_or(shading_in(of_run), shading_in(of_paragraph)),
        .struck = switch_in(of_run, "strike"),
        .struck_twice = switch_in(of_run, "dstrike"),
        .height = height_in(of_run),
        .heading = UNSET,
        .list = number_in(numbering, "numId", UNSET),
        .depth = number_in(numbering, "ilvl", UNSET),
    };
    if (xml_child(of_run, "sz") != NULL)
        style.tiny = number_in(of_run, "sz", 0) <= TINY_HALF_POINTS;
    if (xml_attribute(of_run, "sz")[0] != '\0')
        style.tiny = xml_number(of_run, "sz", 0) <= TINY_ON_A_SLIDE;
    if (word_in(slice_of(xml_attribute(of_run, "strike")), "sngStrike dblStrike"))
        style.struck = true; /* on a slide */
    return style;
}

static void add_style(struct word_styles *styles, const xmlNode *node, const char *id)
{
    struct style style = style_from(xml_child(node, "rPr"), xml_child(node, "pPr"));
    style.based_on = arena_strdup(styles->arena, word_setting(node, "basedOn"));
    if (style.font != NULL)
        style.font = arena_strdup(styles->arena, style.font);
    const char *name = word_setting(node, "name");
    if (starts_in_any_case(slice_of(name), "heading "))
        style.heading = strtol(name + strlen("heading "), NULL, 10);
    char *key = arena_strdup(styles->arena, id);
    g_hash_table_insert(styles->by_id, key, arena_copy(styles->arena, &style, sizeof style));
    if (xml_flag(node, "default") && strcmp(xml_attribute(node, "type"), "paragraph") == 0)
        styles->usual = key;
}

static void fill_in(long *value, long inherited)
{
    if (*value == UNSET)
        *value = inherited;
}

/* Fills what `sum` leaves open from a style and those that it is based on. */
static void inherit(struct style *sum, const struct word_styles *styles, const char *id)
{
    for (int i = 0; i < STYLE_CHAIN_MAX && id[0] != '\0'; i++) {
        const struct style *style = g_hash_table_lookup(styles->by_id, id);
        if (style == NULL)
            return;
        if (sum->font == NULL)
            sum->font = style->font;
        fill_in(&sum->hidden, style->hidden);
        fill_in(&sum->tiny, style->tiny);
        fill_in(&sum->ink, style->ink);
        fill_in(&sum->marker, style->marker);
        fill_in(&sum->shading, style->shading);
        fill_in(&sum->struck, style->struck);
        fill_in(&sum->struck_twice, style->struck_twice);
        fill_in(&sum->height, style->height);
        fill_in(&sum->heading, style->heading);
        fill_in(&sum->list, style->list);
        fill_in(&sum->depth, style->depth);
        id = style->based_on;
    }
}

static const char *style_id_of(const struct word_styles *styles, const xmlNode *paragraph)
{
    const char *id = word_setting(xml_child(paragraph, "pPr"), "pStyle");
    if (id[0] == '\0')
        return styles->usual;
    return id;
}

static bool is_lost_in_its_ground(const struct style *style, const xmlNode *run)
{
    bool automatic = style->ink == UNSET || style->ink == AUTOMATIC;
    if (automatic)
        return colour_is_lost(COLOUR_BLACK, style->marker);
    long of_cell = shading_in(xml_child(xml_enclosing(run, "tc"), "tcPr"));
    long ground = colour_or(style->marker, colour_or(style->shading, of_cell));
    return colour_is_lost(style->ink, ground);
}

struct run_look word_run_look(const struct word_styles *styles, const xmlNode *run)
{
    const xmlNode *properties = xml_child(run, "rPr");
    const xmlNode *paragraph = xml_enclosing(run, "p");
    struct style style = style_from(properties, NULL);
    fill_in(&style.shading, shading_in(xml_child(paragraph, "pPr")));
    inherit(&style, styles, word_setting(properties, "rStyle"));
    inherit(&style, styles, style_id_of(styles, paragraph));
    inherit(&style, styles, DEFAULTS);
    struct run_look found = { .unseen = style.hidden == true || style.tiny == true };
    if (is_lost_in_its_ground(&style, run))
        found.unseen = true;
    found.look.struck = style.struck == true || style.struck_twice == true;
    if (style.height != UNSET)
        found.look.height = (enum height)style.height;
    if (style.font != NULL)
        found.look.font = symbol_font_named(style.font);
    return found;
}

static struct style paragraph_style(const struct word_styles *styles, const xmlNode *paragraph)
{
    struct style style = style_from(NULL, xml_child(paragraph, "pPr"));
    inherit(&style, styles, style_id_of(styles, paragraph));
    return style;
}

long word_heading(const struct word_styles *styles, const xmlNode *paragraph)
{
    long heading = paragraph_style(styles, paragraph).heading;
    return MAX(heading, 0);
}

static struct level level_from(const xmlNode *node, long depth, struct arena *arena)
{
    /* Newer numerals are wrapped, with an older kind to fall back on. */
    const xmlNode *fallback = xml_child(xml_child(node, "AlternateContent"), "Fallback");
    const char *numerals = word_setting(node, "numFmt");
    if (numerals[0] == '\0')
        numerals = word_setting(fallback, "numFmt");
    struct level level = {
        .numerals = arena_strdup(arena, numerals),
        .pattern = arena_strdup(arena, word_setting(node, "lvlText")),
        .start = number_in(node, "start", 1),
        .kept_from = number_in(node, "lvlRestart", LEVELS),
        .legal = word_is_on(node, "isLgl"),
    };
    if (xml_child(node, "lvlText") == NULL)
        level.pattern = arena_printf(arena, "%%%ld.", depth + 1);
    else if (xml_child(node, "start") == NULL)
        level.start = 0;
    struct style look = style_from(xml_child(node, "rPr"), NULL);
    if (look.font != NULL)
        level.font = symbol_font_named(look.font);
    if (look.hidden == true || look.tiny == true)
        level.pattern = "";
    return level;
}

/* UNSET unless `node` has that name and a level that exists. */
static long depth_of(const xmlNode *node, const char *name)
{
    if (!xml_is(node, name) || xml_number(node, "ilvl", 0) >= LEVELS)
        return UNSET;
    return xml_number(node, "ilvl", 0);
}

static void add_shape(struct word_styles *styles, const xmlNode *node)
{
    struct shape *shape = arena_alloc(styles->arena, sizeof *shape);
    shape->link = arena_strdup(styles->arena, word_setting(node, "numStyleLink"));
    for (const xmlNode *child = node->children; child != NULL; child = child->next) {
        long depth = depth_of(child, "lvl");
        if (depth == UNSET)
            continue;
        shape->levels[depth] = level_from(child, depth, styles->arena);
        shape->styles[depth] = arena_strdup(styles->arena, word_setting(child, "pStyle"));
    }
    long id = xml_number(node, "abstractNumId", 0);
    g_hash_table_insert(styles->shapes, GINT_TO_POINTER(id), shape);
}

static void add_list(struct word_styles *styles, const xmlNode *node)
{
    struct list *list = arena_alloc(styles->arena, sizeof *list);
    list->shape = number_in(node, "abstractNumId", 0);
    for (size_t i = 0; i < LEVELS; i++)
        list->restart_at[i] = UNSET;
    for (const xmlNode *child = node->children; child != NULL; child = child->next) {
        long depth = depth_of(child, "lvlOverride");
        if (depth == UNSET)
            continue;
        list->restart_at[depth] = number_in(child, "startOverride", UNSET);
        if (xml_child(child, "lvl") == NULL)
            continue;
        struct level own = level_from(xml_child(child, "lvl"), depth, styles->arena);
        list->own_levels[depth] = arena_copy(styles->arena, &own, sizeof own);
    }
    g_hash_table_insert(styles->lists, GINT_TO_POINTER(xml_number(node, "numId", 0)), list);
}

void word_styles_add(const xmlNode *node, void *styles)
{
    if (xml_is(node, "style"))
        add_style(styles, node, xml_attribute(node, "styleId"));
    else if (xml_is(node, "rPrDefault"))
        add_style(styles, node, DEFAULTS);
    else if (xml_is(node, "abstractNum"))
        add_shape(styles, node);
    else if (xml_is(node, "num"))
        add_list(styles, node);
}

static struct shape *shape_of(const struct word_styles *styles, const struct list *list)
{
    struct shape *shape = g_hash_table_lookup(styles->shapes, GINT_TO_POINTER(list->shape));
    if (shape == NULL || shape->link[0] == '\0')
        return shape;
    const struct style *style = g_hash_table_lookup(styles->by_id, shape->link);
    if (style == NULL)
        return shape;
    const struct list *linked = g_hash_table_lookup(styles->lists, GINT_TO_POINTER(style->list));
    if (linked == NULL)
        return shape;
    return g_hash_table_lookup(styles->shapes, GINT_TO_POINTER(linked->shape));
}

static long depth_for_style(const struct shape *shape, const char *id)
{
    for (long depth = 0; depth < LEVELS && id[0] != '\0'; depth++)
        if (g_strcmp0(shape->styles[depth], id) == 0)
            return depth;
    return 0;
}

void word_label(struct word_styles *styles, const xmlNode *paragraph, struct buf *label)
{
    struct style style = paragraph_style(styles, paragraph);
    if (style.list <= 0)
        return;
    struct list *list = g_hash_table_lookup(styles->lists, GINT_TO_POINTER(style.list));
    struct shape *shape = NULL;
    if (list != NULL)
        shape = shape_of(styles, list);
    if (shape == NULL) {
        buf_puts(label, "-");
        return;
    }
    long depth = MIN(style.depth, LEVELS - 1);
    if (depth == UNSET)
        depth = depth_for_style(shape, style_id_of(styles, paragraph));
    struct level levels[LEVELS];
    for (long i = 0; i < LEVELS; i++) {
        levels[i] = shape->levels[i];
        if (list->own_levels[i] != NULL)
            levels[i] = *list->own_levels[i];
        if (i <= depth && list->restart_at[i] != UNSET) {
            levels[i].start = list->restart_at[i];
            shape->counts.begun[i] = false;
            list->restart_at[i] = UNSET;
        }
    }
    clause_next(label, levels, &shape->counts, depth);
}

struct word_styles word_styles_new(struct arena *arena)
{
    return (struct word_styles){
        .arena = arena,
        .by_id = g_hash_table_new(g_str_hash, g_str_equal),
        .shapes = g_hash_table_new(NULL, NULL),
        .lists = g_hash_table_new(NULL, NULL),
        .usual = "",
    };
}

void word_styles_free(struct word_styles *styles)
{
    g_hash_table_destroy(styles->by_id);
    g_hash_table_destroy(styles->shapes);
    g_hash_table_destroy(styles->lists);
}
