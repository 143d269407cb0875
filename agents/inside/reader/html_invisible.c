#include "agents/inside/reader/html_invisible.h"

#include <string.h>

#include "agents/inside/reader/colours.h"
#include "agents/inside/reader/lines.h"

const char *html_attribute(const GumboNode *element, const char *name)
{
    const GumboAttribute *found = gumbo_get_attribute(&element->v.element.attributes, name);
    return found ? found->value : "";
}

/* In lower case, with no comments and one space for each run of white space. */
static char *plain_css(const char *css)
{
    struct buf plain = { 0 };
    for (const char *comment = strstr(css, "/*"); comment != NULL; comment = strstr(css, "/*")) {
        lines_flow(&plain, (struct slice){ css, (size_t)(comment - css) });
        const char *end = strstr(comment + 2, "*/");
        css = end ? end + 2 : "";
    }
    lines_flow(&plain, slice_of(css));
    char *lower = g_ascii_strdown(buf_text(&plain), -1);
    buf_free(&plain);
    return lower;
}

static bool is_white(struct slice name)
{
    long colour = colour_of(name);
    return colour != COLOUR_UNSET && colour_is_lost(colour, COLOUR_WHITE);
}

/* Whether each colour that follows `opening` in the page is white. */
static bool only_white_after(const char *html, const char *opening)
{
    for (const char *at = strcasestr(html, opening); at != NULL; at = strcasestr(at, opening)) {
        at += strlen(opening);
        if (strncmp(at, "-color", strlen("-color")) == 0)
            at += strlen("-color");
        if (*at == ' ')
            continue; /* the word, in a sentence */
        at += strspn(at, ":=\"' ");
        struct slice colour = { at, strcspn(at, ";}\"'>!") };
        if (!is_white(slice_trim(colour)))
            return false;
    }
    return true;
}

struct visibility visibility_for(const char *html, bool strict)
{
    static const char *const openings[] = { "background", "bgcolor", "rel=\"stylesheet" };
    struct visibility visibility = { .strict = strict, .all_white = strict };
    visibility.selectors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    visibility.removing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    visibility.striking = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < COUNT(openings) && visibility.all_white; i++)
        visibility.all_white = only_white_after(html, openings[i]);
    visibility.sheets_white = strict && strcasestr(html, "stylesheet") == NULL;
    return visibility;
}

/* One "name: value" of a style. */
struct declaration {
    struct slice name, value;
    bool is_numeric;
    double number;
    bool in_pixels_or_points;
};

/* `declarations` is part of a string from plain_css(). False when none is left. */
static bool take_declaration(struct slice *declarations, struct declaration *taken)
{
    struct slice rest;
    while (slice_split(declarations, ';', &rest)) {
        struct slice name;
        struct slice value;
        if (!slice_split(&rest, ':', &name) || !slice_split(&rest, '!', &value))
            continue;
        *taken = (struct declaration){ .name = slice_trim(name), .value = slice_trim(value) };
        if (taken->value.len == 0)
            continue;
        char *unit;
        taken->number = g_ascii_strtod(taken->value.ptr, &unit);
        taken->is_numeric = unit != taken->value.ptr;
        taken->in_pixels_or_points = *unit == 'p';
        return true;
    }
    return false;
}

static bool hides_by_itself(const struct declaration *one)
{
    if (word_in(one->name, "display visibility content-visibility color mso-hide"))
        return word_in(one->value, "none hidden collapse transparent all");
    if (!one->is_numeric)
        return false;
    if (word_in(one->name, "opacity"))
        return one->number < 0.05;
    if (word_in(one->name, "font-size"))
        return one->number < (one->in_pixels_or_points ? 2.5 : 0.15);
    return word_in(one->name, "left top text-indent margin-left") && one->number <= -999;
}

static bool leaves_no_room(const struct declaration *one)
{
    if (!one->is_numeric || !word_in(one->name, "height width max-height max-width"))
        return false;
    return one->number == 0 || (one->in_pixels_or_points && one->number <= 1);
}

static bool makes_invisible(const struct visibility *visibility, struct slice declarations)
{
    long ink = COLOUR_UNSET;
    long ground = COLOUR_UNSET;
    bool flat = false;
    bool clipped = false;
    struct declaration one;
    while (take_declaration(&declarations, &one)) {
        if (!visibility->strict && !word_in(one.name, "display"))
            continue;
        if (hides_by_itself(&one))
            return true;
        if (word_in(one.name, "color"))
            ink = colour_of(one.value);
        if (word_in(one.name, "background background-color"))
            ground = colour_of(one.value);
        if (leaves_no_room(&one))
            flat = true;
        if (word_in(one.name, "overflow") && word_in(one.value, "hidden clip"))
            clipped = true;
    }
    if (flat && clipped)
        return true;
    ground = colour_or(ground, visibility->all_white ? COLOUR_WHITE : COLOUR_UNKNOWN);
    return ink != COLOUR_UNSET && colour_is_lost(ink, ground);
}

char *html_own_style(const GumboNode *element, const char *names)
{
    const char *given = html_attribute(element, "style");
    if (given[0] == '\0')
        return NULL;
    char *style = plain_css(given);
    struct slice declarations = slice_of(style);
    struct declaration one;
    char *value = NULL;
    while (take_declaration(&declarations, &one)) {
        if (!word_in(one.name, names))
            continue;
        g_free(value);
        value = g_strndup(one.value.ptr, one.value.len);
    }
    g_free(style);
    return value;
}

/* Whether one of the `names` is given a value that has `word` in it. */
static bool declares(struct slice declarations, const char *names, const char *word)
{
    for (struct slice value, name; slice_split(&declarations, ';', &value);) {
        if (!slice_split(&value, ':', &name) || !word_in(slice_trim(name), names))
            continue;
        if (memmem(value.ptr, value.len, word, strlen(word)) != NULL)
            return true;
    }
    return false;
}

static bool strikes(struct slice declarations)
{
    return declares(declarations, "text-decoration text-decoration-line", "line-through");
}

/* Only plain ones, such as ".old" and "span.old". To strike out too much would change the sense. */
static void add_striking(GHashTable *selectors, struct slice list)
{
    for (struct slice one; slice_split(&list, ',', &one);) {
        one = slice_trim(one);
        g_hash_table_add(selectors, g_strndup(one.ptr, one.len));
    }
}

/* Keeps the last step of "nav > .menu", which may leave out more than a browser would, never less.
 */
static void add_selectors(GHashTable *selectors, struct slice list)
{
    for (struct slice one; slice_split(&list, ',', &one);) {
        one = slice_trim(one);
        size_t start = one.len;
        while (start > 0 && strchr(" >+~;", one.ptr[start - 1]) == NULL)
            start--;
        bool narrowed = start > 0 && one.ptr[start - 1] != ';';
        struct slice last = slice_skip(one, start);
        if (last.len == 0 || memchr(last.ptr, ':', last.len) != NULL)
            continue;
        size_t name = last.len - 1;
        while (name > 0 && last.ptr[name] != '.' && last.ptr[name] != '#')
            name--;
        /* But ".menu p" must not cover every paragraph. */
        if (!narrowed || last.ptr[name] == '.' || last.ptr[name] == '#')
            g_hash_table_add(selectors, g_strndup(last.ptr + name, last.len - name));
    }
}

static bool is_for_paper_or_phones(struct slice head)
{
    return slice_equal(head, slice_of("@media print")) ||
           (slice_starts(head, "@media") && memmem(head.ptr, head.len, "max-width", 9) != NULL);
}

void visibility_add_sheet(struct visibility *visibility, const char *sheet)
{
    if (!only_white_after(sheet, "background"))
        visibility->sheets_white = false;
    char *css = plain_css(sheet);
    int depth = 0;
    int unused_depth = -1; /* where a block for paper or phones began, if we are in one */
    for (const char *at = css; *at != '\0'; at++) {
        struct slice head = { at, strcspn(at, "{}") };
        at += head.len;
        if (*at == '\0')
            break;
        if (*at == '}') {
            depth--;
            if (depth <= unused_depth)
                unused_depth = -1;
            continue;
        }
        if (unused_depth < 0 && is_for_paper_or_phones(slice_trim(head)))
            unused_depth = depth;
        depth++;
        struct slice body = { at + 1, strcspn(at + 1, "{}") };
        if (unused_depth >= 0 || body.ptr[body.len] == '{')
            continue;
        if (visibility->strict && makes_invisible(visibility, body))
            add_selectors(visibility->selectors, head);
        if (visibility->strict && declares(body, "display", "none"))
            add_selectors(visibility->removing, head);
        if (strikes(body))
            add_striking(visibility->striking, head);
    }
    g_free(css);
}

void visibility_add_book(struct visibility *visibility, const char *sheets)
{
    visibility->all_white = visibility->strict && only_white_after(sheets, "background");
    visibility_add_sheet(visibility, sheets);
}

void visibility_free(struct visibility *visibility)
{
    g_hash_table_destroy(visibility->selectors);
    g_hash_table_destroy(visibility->removing);
    g_hash_table_destroy(visibility->striking);
}

static bool selected(GHashTable *selectors, const char *prefix, const char *names)
{
    bool found = false;
    char *plain = plain_css(names);
    for (struct slice rest = slice_of(plain), name; !found && slice_split(&rest, ' ', &name);) {
        char *selector = g_strdup_printf("%s%.*s", prefix, (int)name.len, name.ptr);
        found = g_hash_table_contains(selectors, selector);
        g_free(selector);
    }
    g_free(plain);
    return found;
}

static bool is_selected(GHashTable *selectors, const GumboNode *element)
{
    if (g_hash_table_size(selectors) == 0)
        return false;
    const char *tag = gumbo_normalized_tagname(element->v.element.tag);
    char tag_and_dot[32];
    g_snprintf(tag_and_dot, sizeof tag_and_dot, "%s.", tag);
    return selected(selectors, ".", html_attribute(element, "class")) ||
           selected(selectors, tag_and_dot, html_attribute(element, "class")) ||
           selected(selectors, "#", html_attribute(element, "id")) || selected(selectors, "", tag);
}

static bool has_hidden_attribute(const GumboNode *element)
{
    return gumbo_get_attribute(&element->v.element.attributes, "hidden") != NULL;
}

/* From its style, or else from the attribute that older pages use. */
static long own_colour(const GumboNode *element, const char *properties, const char *attribute)
{
    char *value = html_own_style(element, properties);
    long colour = colour_of(slice_of(value != NULL ? value : html_attribute(element, attribute)));
    g_free(value);
    return colour;
}

static long ground_of(const struct visibility *visibility, const GumboNode *element)
{
    enum { LEVELS_SEARCHED = 64 };
    if (!visibility->sheets_white)
        return visibility->all_white ? COLOUR_WHITE : COLOUR_UNKNOWN;
    for (int i = 0; i < LEVELS_SEARCHED; i++) {
        if (element->type != GUMBO_NODE_ELEMENT)
            return COLOUR_WHITE;
        if (html_attribute(element, "background")[0] != '\0') /* a picture */
            return COLOUR_UNKNOWN;
        long ground =
            own_colour(element, "background background-color background-image", "bgcolor");
        if (ground != COLOUR_UNSET)
            return ground;
        element = element->parent;
    }
    return visibility->all_white ? COLOUR_WHITE : COLOUR_UNKNOWN;
}

static bool is_lost_in_its_ground(const struct visibility *visibility, const GumboNode *element)
{
    long ink = own_colour(element, "color", "color");
    return ink != COLOUR_UNSET && colour_is_lost(ink, ground_of(visibility, element));
}

bool is_invisible(const struct visibility *visibility, const GumboNode *element)
{
    if (has_hidden_attribute(element))
        return true;
    if (visibility->strict && is_lost_in_its_ground(visibility, element))
        return true;
    char *style = plain_css(html_attribute(element, "style"));
    bool invisible = makes_invisible(visibility, slice_of(style));
    g_free(style);
    return invisible || is_selected(visibility->selectors, element);
}

bool keeps_its_room(const struct visibility *visibility, const GumboNode *element)
{
    char *style = plain_css(html_attribute(element, "style"));
    bool removed = declares(slice_of(style), "display", "none");
    g_free(style);
    if (removed || has_hidden_attribute(element))
        return false;
    return !is_selected(visibility->removing, element);
}

bool is_struck_out(const struct visibility *visibility, const GumboNode *element)
{
    GumboTag tag = element->v.element.tag;
    if (tag == GUMBO_TAG_S || tag == GUMBO_TAG_STRIKE || tag == GUMBO_TAG_DEL)
        return true;
    const char *given = html_attribute(element, "style");
    if (strcasestr(given, "line-through") == NULL)
        return is_selected(visibility->striking, element);
    char *style = plain_css(given);
    bool struck = strikes(slice_of(style));
    g_free(style);
    return struck;
}
