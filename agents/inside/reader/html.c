/* HTML, parsed as a browser would. This file chooses which part of a page is worth reading, and
 * html_text.c writes it. */
#include <ctype.h>
#include <string.h>

#include "agents/inside/reader/formats.h"
#include "agents/inside/reader/html_nodes.h"
#include "agents/inside/reader/html_text.h"

#define HTML_MAX (16 * MIB)
enum {
    MAIN_TEXT_MIN = 200, /* bytes: with less, the page's real text is taken to be elsewhere */
    MENU_LINKS_MAX = 30,
};

/* Takes over `url`. */
static void add_to_menu(struct html_page *page, const GumboNode *link, char *url)
{
    bool is_new = g_hash_table_add(page->menu_urls, url);
    if (!is_new)
        return;
    struct html_page menu = { .source = page->source,
                              .out = &page->menu,
                              .base = page->base,
                              .visibility = page->visibility };
    html_write_link(&menu, link);
    lines_break(&page->menu, 1);
}

/* Menus are left out of the main text, but "Support" or "Contact" may be the next step. */
static void gather_menu(struct html_page *page, const GumboNode *node, int depth)
{
    if (depth > HTML_DEPTH_MAX || g_hash_table_size(page->menu_urls) >= MENU_LINKS_MAX)
        return;
    char *url = NULL;
    if (tag_in(node, "a"))
        url = html_link_target(page, html_attribute(node, "href"));
    if (url != NULL) {
        add_to_menu(page, node, url);
        return;
    }
    for (unsigned i = 0; i < child_count(node); i++)
        gather_menu(page, child_at(node, i), depth + 1);
}

/* Finds the title, the body, the main part, the style sheets and the menus. */
static void survey(struct html_page *page, const GumboNode *node, int depth)
{
    if (depth > HTML_DEPTH_MAX)
        page->too_deep = true;
    if (!is_element(node) || page->too_deep || tag_in(node, "svg"))
        return;
    const GumboNode *child = child_at(node, 0);
    bool web = page->source->hints.url != NULL;
    if (tag_in(node, "style") && child != NULL && !is_element(child))
        visibility_add_sheet(page->visibility, child->v.text.text);
    if (tag_in(node, "title") && page->title == NULL)
        page->title = node;
    if (tag_in(node, "body"))
        page->body = node;
    if (page->main == NULL &&
        (tag_in(node, "main") || strcmp(html_attribute(node, "role"), "main") == 0))
        page->main = node;
    if (web && tag_in(node, "base") && page->own_base == NULL) {
        page->own_base = html_link_target(page, html_attribute(node, "href"));
        if (page->own_base != NULL)
            page->base = page->own_base;
    }
    if (web && html_is_furniture(node))
        gather_menu(page, node, depth);
    for (unsigned i = 0; i < child_count(node); i++)
        survey(page, child_at(node, i), depth + 1);
}

static void write_title(struct html_page *page)
{
    struct buf title = html_text_within(page, page->title);
    if (slice_trim(buf_slice(&title)).len > 0) {
        buf_puts(page->out, "Title: ");
        buf_append(page->out, slice_trim(buf_slice(&title)));
        lines_break(page->out, 2);
    }
    buf_free(&title);
}

/* Tries the part marked as main, then the page without its menus, then all of it, and then what
 * is invisible too, which some sites send so and reveal by a script. */
static void write_web_page(struct html_page *page)
{
    const struct {
        const GumboNode *root;
        bool main_only, show_invisible;
    } tries[] = {
        { .root = page->main, .main_only = true },
        { .root = page->body, .main_only = true },
        { .root = page->body },
        { .root = page->body, .show_invisible = !page->source->visible },
    };
    size_t start = page->out->len;
    for (size_t i = 0; i < COUNT(tries) && page->out->len - start < MAIN_TEXT_MIN; i++) {
        if (page->out->len > start)
            buf_truncate(page->out, start);
        page->main_only = tries[i].main_only;
        page->show_invisible = tries[i].show_invisible;
        if (tries[i].root != NULL)
            html_write_node(page, tries[i].root);
    }
    if (page->out->len == start)
        lines_note(page->out, "No text", slice_of("the page may need scripts, which are not run."));
    if (page->main_only && page->menu.len > 0) {
        lines_break(page->out, 2);
        buf_printf(page->out, "Links in the site's menus:\n%s", buf_text(&page->menu));
    }
}

/* The parser's time grows with the square of the depth, so this is estimated before it runs. */
static bool nests_too_deeply(struct slice html)
{
    static const char *const need_no_end = "p li td th tr dt dd option a br hr img input meta link "
                                           "area col source track wbr param embed";
    long depth = 0;
    for (const char *at = strchr(html.ptr, '<'); at != NULL; at = strchr(at, '<')) {
        at++;
        bool closes = *at == '/';
        struct slice name = { at, 0 };
        if (closes)
            name.ptr++;
        while (isalnum((uint8_t)name.ptr[name.len]))
            name.len++;
        const char *tag_end = at + strcspn(at, "<>");
        bool empty = tag_end[-1] == '/'; /* as <path/> is */
        if (!isalpha((uint8_t)name.ptr[0]) || empty || word_in(name, need_no_end))
            continue;
        if (!closes)
            depth++;
        else if (depth > 0)
            depth--;
        if (depth > 2 * HTML_DEPTH_MAX)
            return true;
    }
    return false;
}

/* `styles` is NULL, unless the page is a part of a book. */
static bool read_page(const struct source *source, const char *styles, struct result *result)
{
    static const char *const too_deep = "its parts nest more than 2,000 deep";
    if (source->bytes.len > HTML_MAX)
        return give_up(result, TOO_LARGE, "the limit for HTML is 16 MiB");
    if (nests_too_deeply(source->bytes))
        return give_up(result, TOO_LARGE, too_deep);
    GumboOptions options = kGumboDefaultOptions;
    options.max_errors = 0; /* each would copy the stack of open elements */
    GumboOutput *tree = gumbo_parse_with_options(&options, source->bytes.ptr, source->bytes.len);
    struct visibility visibility = visibility_for(source->bytes.ptr, source->visible);
    struct html_page page = {
        .source = source,
        .out = &result->text,
        .base = source->hints.url,
        .visibility = &visibility,
        .menu_urls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    if (styles != NULL)
        visibility_add_book(&visibility, styles);
    survey(&page, tree->root, 0);
    if (page.title != NULL && styles == NULL && !source->visible)
        write_title(&page);
    if (source->hints.url != NULL)
        write_web_page(&page);
    else if (page.body != NULL)
        html_write_node(&page, page.body);
    visibility_free(&visibility);
    g_hash_table_destroy(page.menu_urls);
    buf_free(&page.menu);
    g_free(page.own_base);
    if (page.too_deep)
        return give_up(result, TOO_LARGE, too_deep); /* freeing the tree would recurse as deep */
    gumbo_destroy_output(&options, tree);
    return true;
}

bool read_html(const struct source *source, struct result *result)
{
    if (kind_is_named_as_sheet(source->hints))
        result->shape = PB__READING__SHAPE__TABLE;
    return read_page(source, NULL, result);
}

bool read_html_chapter(const struct source *source, const char *styles, struct result *result)
{
    return read_page(source, styles, result);
}
