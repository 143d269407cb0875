/* Office files: a ZIP archive of XML parts. */
#ifndef AGENTS_READER_PACKAGE_H
#define AGENTS_READER_PACKAGE_H

#include <glib.h>
#include <libxml/tree.h>

#include "agents/inside/reader/formats.h"

struct package {
    GHashTable *parts; /* from a path in lower case to its bytes */
    struct slice zip;
    size_t room;          /* for what is still to be unpacked */
    GHashTable *pictures; /* from a path to what was read in it */
    struct arena arena;
    bool visible; /* this and `depth` are those of the source */
    int depth;
    struct result *result; /* a part that cannot be parsed sets the problem here */
};

/* Unpacks the XML parts, within a limit. Close the package even if this fails. */
bool package_unzip(struct package *package, struct slice zip);
void package_close(struct package *package);
/* Its `ptr` is NULL if there is no such part. `path` may be NULL. */
struct slice package_part(const struct package *package, const char *path);
/* Unpacks a part that is not XML, such as a picture. Appends nothing if that cannot be done. */
void package_load(struct package *package, const char *path, struct buf *out);

/* The paths of the parts that `path` refers to, by id and by the last word of their type. */
struct relations {
    GHashTable *by_id;
    GPtrArray *types, *paths;
};
struct relations relations_of(struct package *package, const char *path);
const char *relations_first(const struct relations *relations, const char *type);
/* The part that an element names in one of `attributes`, such as r:id, or NULL. */
const char *relations_target(const struct relations *relations, const xmlNode *node,
                             const char *attributes);
void relations_free(struct relations *relations);

/* Streams through XML, so a large sheet never stands in memory as a tree. Elements named in `whole`
 * arrive with all that is inside them; all others with just their attributes and ancestors. */
typedef void xml_visitor(const xmlNode *element, void *context);
void xml_walk(struct package *package, struct slice xml, const char *whole, xml_visitor *visit,
              void *context);

/* These ignore namespaces, which differ between the strict and the usual forms, and take NULL. */
bool xml_is(const xmlNode *node, const char *names);
const xmlNode *xml_child(const xmlNode *node, const char *names);
/* The node itself, or the nearest around it, that has one of the names. */
const xmlNode *xml_enclosing(const xmlNode *node, const char *names);
NEVER_NULL const char *xml_attribute(const xmlNode *node, const char *name);
NEVER_NULL const char *xml_text(const xmlNode *node);
long xml_number(const xmlNode *node, const char *attribute, long fallback);
bool xml_flag(const xmlNode *node, const char *attribute);

/* `main` is the path of the main part. */
void write_docx(struct package *package, const char *main);
void write_pptx(struct package *package, const char *main);
void write_xlsx(struct package *package, const char *main);
/* Word's numbering and paragraphs in one piece of XML, as the program old-word gives them. */
void write_flat_docx(struct package *package, struct slice xml);
void write_abiword(struct package *package, struct slice xml);
void write_odf(struct package *package, struct slice styles, struct slice content);

#endif
