#include "agents/inside/reader/html_invisible.h"

#include <string.h>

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

static bool is_white(struct slice colour)
{
    return word_in(colour, "white #fff #ffffff rgb(255,255,255)") ||
           slice_equal(colour, slice_of("rgb(255, 255, 255)"));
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
    return visibility;
}

/* `declarations` is part of a string from plain_css(). */
static bool makes_invisible(const struct visibility *visibility, struct slice declarations)
{
    bool white = false, on_white = visibility->all_white, flat = false, clipped = false;
    for (struct slice rest, name, value; slice_split(&declarations, ';', &rest);) {
        if (!slice_split(&rest, ':', &name) || !slice_split(&rest, '!', &value))
            continue;
        name = slice_trim(name);
        value = slice_trim(value);
        if (!visibility->strict && !word_in(name, "display"))
            continue;
        char *unit;
        double number = value.len > 0 ? g_ascii_strtod(value.ptr, &unit) : 0;
        bool numeric = value.len > 0 && unit != value.ptr;
        if ((word_in(name, "display visibility content-visibility color mso-hide") &&
             word_in(value, "none hidden collapse transparent all")) ||
            (numeric && word_in(name, "opacity") && number < 0.05) ||
            (numeric && word_in(name, "font-size") && number < (*unit == 'p' ? 2.5 : 0.15)) ||
            (numeric && word_in(name, "left top text-indent margin-left") && number <= -999))
            return true;
        white |= word_in(name, "color") && is_white(value);
        on_white |= word_in(name, "background background-color") && is_white(value);
        flat |= numeric && number <= 1 && word_in(name, "height width max-height max-width") &&
                (number == 0 || *unit == 'p');
        clipped |= word_in(name, "overflow") && word_in(value, "hidden clip");
    }
    return (white && on_white) || (flat && clipped);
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
    char *css = plain_css(sheet);
    int depth = 0, unused_depth = -1;
    for (const char *at = css; *at != '\0'; at += *at != '\0') {
        struct slice head = { at, strcspn(at, "{}") };
        at += head.len;
        if (*at == '}')
            depth--;
        if (*at == '}' && depth <= unused_depth)
            unused_depth = -1;
        if (*at != '{')
            continue;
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

bool is_invisible(const struct visibility *visibility, const GumboNode *element)
{
    if (has_hidden_attribute(element))
        return true;
    if (visibility->all_white && is_white(slice_of(html_attribute(element, "color"))))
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
