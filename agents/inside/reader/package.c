#include "agents/inside/reader/package.h"

#include <archive.h>
#include <archive_entry.h>
#include <libxml/xmlreader.h>
#include <string.h>

#define UNPACKED_MAX (256 * MIB)
enum { PARTS_MAX = 20000 };

static bool unpack_part(struct package *package, struct archive *zip, struct archive_entry *entry,
                        size_t *room)
{
    const char *path = archive_entry_pathname(entry);
    struct buf *part = arena_alloc(&package->arena, sizeof *part);
    char *key = g_ascii_strdown(path, -1);
    g_strdelimit(key, "\\", '/');
    g_hash_table_insert(package->parts, key, part);
    for (;;) {
        la_ssize_t got = archive_read_data(zip, buf_reserve(part, 4 * KIB), 4 * KIB);
        if (got < 0)
            return give_up(package->result, DAMAGED, "a part of it could not be unpacked");
        /* The stated size gives a quick refusal, and the count holds if it lies. */
        if ((size_t)got > *room || (size_t)archive_entry_size(entry) > part->len + *room)
            return give_up(package->result, TOO_LARGE, "the limit is 256 MiB when unpacked");
        buf_commit(part, (size_t)got);
        *room -= (size_t)got;
        if (got == 0)
            return true;
    }
}

static bool is_xml(const char *path)
{
    if (path == NULL || strrchr(path, '.') == NULL)
        return false;
    return word_in(slice_of(strrchr(path, '.')), ".xml .rels");
}

static bool unpack_all(struct package *package, struct archive *zip)
{
    for (size_t count = 0; count < PARTS_MAX; count++) {
        struct archive_entry *entry;
        int status = archive_read_next_header(zip, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN)
            return give_up(package->result, DAMAGED, "its list of parts is broken");
        if (archive_entry_is_encrypted(entry))
            return give_up(package->result, NEEDS_A_PASSWORD, "");
        if (!is_xml(archive_entry_pathname(entry)))
            continue;
        if (!unpack_part(package, zip, entry, &package->room))
            return false;
    }
    return give_up(package->result, TOO_LARGE, "the limit is 20,000 parts");
}

static void free_part(void *part)
{
    buf_free(part);
}

bool package_unzip(struct package *package, struct slice zip)
{
    package->zip = zip;
    package->room = UNPACKED_MAX;
    package->parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_part);
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip_seekable(archive);
    bool ok;
    if (archive_read_open_memory(archive, zip.ptr, zip.len) == ARCHIVE_OK)
        ok = unpack_all(package, archive);
    else
        ok = give_up(package->result, DAMAGED, "its end is missing");
    archive_read_free(archive);
    return ok;
}

static bool find_entry(struct archive *zip, const char *path)
{
    struct archive_entry *entry;
    int status = archive_read_next_header(zip, &entry);
    for (; status == ARCHIVE_OK || status == ARCHIVE_WARN;
         status = archive_read_next_header(zip, &entry)) {
        const char *name = archive_entry_pathname(entry);
        if (name != NULL && g_ascii_strcasecmp(name, path) == 0)
            return true;
    }
    return false;
}

static bool read_entry(struct archive *zip, size_t *room, struct buf *out)
{
    for (;;) {
        la_ssize_t got = archive_read_data(zip, buf_reserve(out, 64 * KIB), 64 * KIB);
        if (got < 0 || (size_t)got > *room)
            return false;
        buf_commit(out, (size_t)got);
        *room -= (size_t)got;
        if (got == 0)
            return true;
    }
}

void package_load(struct package *package, const char *path, struct buf *out)
{
    if (package->zip.len == 0)
        return;
    size_t before = out->len;
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip_seekable(zip);
    bool opened = archive_read_open_memory(zip, package->zip.ptr, package->zip.len) == ARCHIVE_OK;
    if (opened && find_entry(zip, path) && !read_entry(zip, &package->room, out))
        buf_truncate(out, before);
    archive_read_free(zip);
}

void package_close(struct package *package)
{
    g_clear_pointer(&package->pictures, g_hash_table_destroy);
    g_clear_pointer(&package->parts, g_hash_table_destroy);
    arena_free(&package->arena);
}

struct slice package_part(const struct package *package, const char *path)
{
    if (path == NULL || package->parts == NULL)
        return (struct slice){ NULL, 0 };
    char *lower = g_ascii_strdown(path, -1);
    const struct buf *part = g_hash_table_lookup(package->parts, lower);
    g_free(lower);
    return part ? buf_slice(part) : (struct slice){ NULL, 0 };
}

struct relating {
    struct relations relations;
    struct arena *arena;
    const char *folder;
};

static void add_relation(const xmlNode *node, void *context)
{
    struct relating *relating = context;
    const char *type = strrchr(xml_attribute(node, "Type"), '/');
    if (type == NULL)
        return;
    char *absolute = g_canonicalize_filename(xml_attribute(node, "Target"), relating->folder);
    char *path = arena_strdup(relating->arena, absolute + 1);
    g_free(absolute);
    g_hash_table_insert(relating->relations.by_id,
                        arena_strdup(relating->arena, xml_attribute(node, "Id")), path);
    g_ptr_array_add(relating->relations.types, arena_strdup(relating->arena, type + 1));
    g_ptr_array_add(relating->relations.paths, path);
}

struct relations relations_of(struct package *package, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    struct relating relating = {
        { g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new(), g_ptr_array_new() },
        &package->arena,
        arena_printf(&package->arena, "/%.*s", (int)(name - path), path),
    };
    struct slice xml = package_part(
        package, arena_printf(&package->arena, "%s_rels/%s.rels", relating.folder + 1, name));
    if (xml.ptr != NULL)
        xml_walk(package, xml, "", add_relation, &relating);
    return relating.relations;
}

const char *relations_first(const struct relations *relations, const char *type)
{
    for (unsigned i = 0; i < relations->types->len; i++)
        if (strcmp(relations->types->pdata[i], type) == 0)
            return relations->paths->pdata[i];
    return NULL;
}

static const char *value_of(const xmlAttr *attribute)
{
    const xmlNode *text = attribute->children;
    return text != NULL && text->content != NULL ? (const char *)text->content : "";
}

const char *relations_target(const struct relations *relations, const xmlNode *node,
                             const char *attributes)
{
    for (const xmlAttr *each = node->properties; each != NULL; each = each->next)
        if (each->ns != NULL && word_in(slice_of((const char *)each->name), attributes))
            return g_hash_table_lookup(relations->by_id, value_of(each));
    return NULL;
}

void relations_free(struct relations *relations)
{
    g_hash_table_destroy(relations->by_id);
    g_ptr_array_unref(relations->types);
    g_ptr_array_unref(relations->paths);
}

static int feed(void *context, char *to, int room)
{
    struct slice *rest = context;
    size_t len = MIN(rest->len, (size_t)room);
    if (len > 0)
        memcpy(to, rest->ptr, len);
    *rest = slice_skip(*rest, len);
    return (int)len;
}

/* No office program writes a DTD. Refusing one leaves no entity to expand or fetch. libxml2 itself
 * refuses to nest deeper than 256, which bounds the recursion of every visitor. */
void xml_walk(struct package *package, struct slice xml, const char *whole, xml_visitor *visit,
              void *context)
{
    struct result *result = package->result;
    int options = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NOCDATA;
    xmlTextReader *reader = xmlReaderForIO(feed, NULL, &xml, NULL, NULL, options);
    int status = xmlTextReaderRead(reader);
    while (status == 1 && result->problem == 0 && result_fits(result) &&
           xmlTextReaderNodeType(reader) != XML_READER_TYPE_DOCUMENT_TYPE) {
        const xmlNode *node = xmlTextReaderCurrentNode(reader);
        bool opens = xmlTextReaderNodeType(reader) == XML_READER_TYPE_ELEMENT;
        bool expand = opens && xml_is(node, whole);
        if (expand && xmlTextReaderExpand(reader) == NULL)
            break;
        if (opens)
            visit(node, context);
        status = expand ? xmlTextReaderNext(reader) : xmlTextReaderRead(reader);
    }
    xmlFreeTextReader(reader);
    if (status != 0 && result->problem == 0)
        (void)give_up(result, DAMAGED, "a part of it is missing or is not sound XML");
}

bool xml_is(const xmlNode *node, const char *names)
{
    return node != NULL && node->type == XML_ELEMENT_NODE &&
           word_in(slice_of((const char *)node->name), names);
}

const xmlNode *xml_child(const xmlNode *node, const char *names)
{
    const xmlNode *child = node ? node->children : NULL;
    while (child != NULL && !xml_is(child, names))
        child = child->next;
    return child;
}

const xmlNode *xml_enclosing(const xmlNode *node, const char *names)
{
    while (node != NULL && !xml_is(node, names))
        node = node->parent;
    return node;
}

const char *xml_attribute(const xmlNode *node, const char *name)
{
    for (const xmlAttr *each = node ? node->properties : NULL; each != NULL; each = each->next)
        if (strcmp((const char *)each->name, name) == 0)
            return value_of(each);
    return "";
}

const char *xml_text(const xmlNode *node)
{
    const xmlNode *text = node ? node->children : NULL;
    return text != NULL && text->type == XML_TEXT_NODE ? (const char *)text->content : "";
}

long xml_number(const xmlNode *node, const char *attribute, long fallback)
{
    const char *text = xml_attribute(node, attribute);
    long number = text[0] != '\0' ? strtol(text, NULL, 10) : fallback;
    return CLAMP(number, -1, G_MAXINT32);
}

bool xml_flag(const xmlNode *node, const char *attribute)
{
    return word_in(slice_of(xml_attribute(node, attribute)), "1 true on");
}
