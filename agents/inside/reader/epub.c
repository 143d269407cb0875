/* EPUB: a ZIP archive of web pages, and a list of them in the order of reading. */
#include <string.h>

#include "agents/inside/encoding/encoding.h"
#include "agents/inside/reader/archive.h"
#include "agents/inside/reader/package.h"

static const char not_text[] = "jpg jpeg png gif webp ttf otf woff woff2 mp3 mp4 m4a";

struct book {
    const struct source *source;
    struct package package; /* for parsing its XML */
    GHashTable *parts;
    GHashTable *paths; /* from an item's id */
    GHashTable *locked;
    GPtrArray *order; /* of ids */
    const char *list; /* the path of the part that lists the others */
    struct buf styles;
    size_t read, locked_out;
};

/* Empty if there is no such part. */
static struct slice part_at(const struct book *book, const char *path)
{
    GBytes *part = NULL;
    if (path != NULL)
        part = g_hash_table_lookup(book->parts, path);
    if (part == NULL || g_bytes_get_size(part) == 0)
        return slice_of("");
    return (struct slice){ g_bytes_get_data(part, NULL), g_bytes_get_size(part) };
}

/* The path of the part that `address` names, seen from the part at `from`. */
static char *resolve(struct book *book, const char *address, const char *from)
{
    char *plain = g_uri_unescape_string(address, NULL);
    char *folder = g_path_get_dirname(from);
    char *path = g_canonicalize_filename(plain != NULL ? plain : address, folder);
    char *kept = arena_strdup(&book->package.arena, path);
    g_free(path);
    g_free(folder);
    g_free(plain);
    return kept;
}

static void find_list(const xmlNode *node, void *context)
{
    struct book *book = context;
    if (xml_is(node, "rootfile") && book->list == NULL)
        book->list = resolve(book, xml_attribute(node, "full-path"), "/");
}

static void find_locked(const xmlNode *node, void *context)
{
    struct book *book = context;
    if (xml_is(node, "CipherReference"))
        g_hash_table_add(book->locked, resolve(book, xml_attribute(node, "URI"), "/"));
}

static void add_listed(const xmlNode *node, void *context)
{
    struct book *book = context;
    struct arena *arena = &book->package.arena;
    struct buf *out = &book->package.result->text;
    if (xml_is(node, "title creator") && !book->source->visible) {
        buf_puts(out, xml_is(node, "title") ? "Title: " : "Author: ");
        lines_flow(out, slice_trim(slice_of(xml_text(node))));
        lines_break(out, 1);
    } else if (xml_is(node, "item")) {
        char *path = resolve(book, xml_attribute(node, "href"), book->list);
        g_hash_table_insert(book->paths, arena_strdup(arena, xml_attribute(node, "id")), path);
        if (strcmp(xml_attribute(node, "media-type"), "text/css") == 0)
            encoding_decode(&book->styles, part_at(book, path), NULL);
    } else if (xml_is(node, "itemref")) {
        g_ptr_array_add(book->order, arena_strdup(arena, xml_attribute(node, "idref")));
    }
}

/* A page is XML, where <title/> is whole. To HTML's parser it would hold all that follows. */
static char *as_html(struct slice page)
{
    static GRegex *empty_element;
    if (empty_element == NULL)
        empty_element = g_regex_new("<(?!br\\b)([a-z][a-z0-9]*+)([^<>]*)/>", G_REGEX_RAW, 0, NULL);
    struct buf text = { 0 };
    encoding_decode(&text, page, NULL);
    char *html = g_regex_replace(empty_element, buf_text(&text), -1, 0, "<\\1\\2></\\1>", 0, NULL);
    buf_free(&text);
    return html;
}

static void write_page(struct book *book, const char *path, struct buf *out)
{
    struct slice page = part_at(book, path);
    lines_break(out, 2);
    if (page.len == 0) {
        lines_note(out, "Not read", slice_of("a part of the book is missing here."));
        return;
    }
    if (g_hash_table_contains(book->locked, path)) {
        lines_note(out, "Not read", slice_of("the seller has locked this part of the book."));
        book->locked_out++;
        return;
    }
    char *html = as_html(page);
    struct source source = { .bytes = slice_of(html != NULL ? html : ""),
                             .visible = book->source->visible };
    struct result result = { .detail = "" };
    if (!read_html_chapter(&source, buf_text(&book->styles), &result))
        note_unread(out, &result);
    else if (result.text.len == 0 && !source.visible)
        lines_note(out, "Not read", slice_of("a page that has only pictures."));
    else
        buf_append(out, buf_slice(&result.text));
    book->read++;
    buf_free(&result.text);
    g_free(html);
}

static bool write_book(struct book *book, struct result *result)
{
    struct slice locks = part_at(book, "/META-INF/encryption.xml");
    if (locks.len > 0)
        xml_walk(&book->package, locks, "", find_locked, book);
    xml_walk(&book->package, part_at(book, "/META-INF/container.xml"), "", find_list, book);
    xml_walk(&book->package, part_at(book, book->list), "title creator", add_listed, book);
    if (result->problem != 0)
        return false;
    for (unsigned i = 0; i < book->order->len && result_fits(result); i++) {
        const char *id = book->order->pdata[i];
        write_page(book, g_hash_table_lookup(book->paths, id), &result->text);
    }
    if (book->read == 0 && book->locked_out > 0)
        return give_up(result, UNKNOWN_KIND,
                       "a book that its seller has locked; only the seller's program can open it");
    return true;
}

bool read_epub(const struct source *source, struct result *result)
{
    struct book book = {
        .source = source,
        .package = { .result = result },
        .parts =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .paths = g_hash_table_new(g_str_hash, g_str_equal),
        .locked = g_hash_table_new(g_str_hash, g_str_equal),
        .order = g_ptr_array_new(),
    };
    bool ok = archive_unpack(source->bytes, not_text, book.parts, result);
    ok = ok && write_book(&book, result);
    g_hash_table_destroy(book.parts);
    g_hash_table_destroy(book.paths);
    g_hash_table_destroy(book.locked);
    g_ptr_array_unref(book.order);
    buf_free(&book.styles);
    package_close(&book.package);
    return ok;
}
