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
        if (unused_depth < 0 && body.ptr[body.len] != '{' && makes_invisible(visibility, body))
            add_selectors(visibility->selectors, head);
    }
    g_free(css);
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

bool is_invisible(const struct visibility *visibility, const GumboNode *element)
{
    GHashTable *selectors = visibility->selectors;
    if (gumbo_get_attribute(&element->v.element.attributes, "hidden") != NULL ||
        (visibility->all_white && is_white(slice_of(html_attribute(element, "color")))))
        return true;
    char *style = plain_css(html_attribute(element, "style"));
    bool invisible = makes_invisible(visibility, slice_of(style));
    g_free(style);
    return invisible ||
           (g_hash_table_size(selectors) > 0 &&
            (selected(selectors, ".", html_attribute(element, "class")) ||
             selected(selectors, "#", html_attribute(element, "id")) ||
             selected(selectors, "", gumbo_normalized_tagname(element->v.element.tag))));
}
