/* Word and PowerPoint, whose paragraphs, runs and tables have the same element names. */
#include <string.h>

#include "agents/inside/reader/package.h"

enum { LEVELS = 9, STYLE_CHAIN_MAX = 16 };

struct style {
    const char *based_on;
    long heading, list;
    bool invisible;
};

struct list {
    bool numbered[LEVELS];
    long start[LEVELS], count[LEVELS];
};

struct document {
    struct package *package;
    struct buf *out;
    struct relations relations;
    GHashTable *styles, *lists;
    GPtrArray *parts;  /* to write, in order: slides, or the headers and footers in use */
    GHashTable *notes; /* "footnote2", for each that the text refers to */
    bool skip_slide;
};

static void write_node(struct document *document, const xmlNode *node);

static const char *setting(const xmlNode *properties, const char *name)
{
    return xml_attribute(xml_child(properties, name), "val");
}

static bool is_shaded(const xmlNode *node)
{
    for (; node != NULL && node->type == XML_ELEMENT_NODE; node = node->parent) {
        const xmlNode *properties = xml_is(node, "r p tc") ? xml_child(node, "rPr pPr tcPr") : NULL;
        const char *fill = xml_attribute(xml_child(properties, "shd"), "fill");
        if (xml_child(properties, "highlight") ||
            (fill[0] != '\0' && !word_in(slice_of(fill), "auto ffffff")))
            return true;
    }
    return false;
}

static bool makes_invisible(const xmlNode *properties)
{
    return (xml_child(properties, "vanish") != NULL &&
            !word_in(slice_of(setting(properties, "vanish")), "0 false off")) ||
           xml_number(xml_child(properties, "sz"), "val", 20) <= 4; /* half points */
}

static void add_style(const xmlNode *node, void *context)
{
    struct document *document = context;
    if (!xml_is(node, "style"))
        return;
    struct arena *arena = &document->package->arena;
    struct style *style = arena_alloc(arena, sizeof *style);
    const char *name = setting(node, "name");
    style->based_on = arena_strdup(arena, setting(node, "basedOn"));
    style->invisible = makes_invisible(xml_child(node, "rPr"));
    style->list = strtol(setting(xml_child(xml_child(node, "pPr"), "numPr"), "numId"), NULL, 10);
    if (starts_in_any_case(slice_of(name), "heading "))
        style->heading = strtol(name + strlen("heading "), NULL, 10);
    g_hash_table_insert(document->styles, arena_strdup(arena, xml_attribute(node, "styleId")),
                        style);
}

/* A definition is kept under -1 - its id, and each list that uses it under its own. */
static void add_list(const xmlNode *node, void *context)
{
    struct document *document = context;
    if (xml_is(node, "num")) {
        long key = -1 - xml_number(xml_child(node, "abstractNumId"), "val", 0);
        const struct list *shape = g_hash_table_lookup(document->lists, GINT_TO_POINTER(key));
        if (shape != NULL)
            g_hash_table_insert(document->lists, GINT_TO_POINTER(xml_number(node, "numId", 0)),
                                arena_copy(&document->package->arena, shape, sizeof *shape));
    } else if (xml_is(node, "abstractNum")) {
        struct list *list = arena_alloc(&document->package->arena, sizeof *list);
        for (const xmlNode *level = node->children; level != NULL; level = level->next) {
            long at = xml_is(level, "lvl") ? xml_number(level, "ilvl", 0) : -1;
            if (at < 0 || at >= LEVELS)
                continue;
            list->numbered[at] = !word_in(slice_of(setting(level, "numFmt")), "bullet none");
            list->start[at] = xml_number(xml_child(level, "start"), "val", 1);
        }
        long key = -1 - xml_number(node, "abstractNumId", 0);
        g_hash_table_insert(document->lists, GINT_TO_POINTER(key), list);
    }
}

/* What a style and those that it is based on add up to. */
static struct style style_named(const struct document *document, const char *id)
{
    struct style sum = { 0 };
    for (int i = 0; i < STYLE_CHAIN_MAX; i++) {
        const struct style *style = g_hash_table_lookup(document->styles, id);
        if (style == NULL)
            break;
        sum.invisible |= style->invisible;
        sum.heading = sum.heading ? sum.heading : style->heading;
        sum.list = sum.list ? sum.list : style->list;
        id = style->based_on;
    }
    return sum;
}

static bool is_left_out(const struct document *document, const xmlNode *node)
{
    if (xml_is(node, "del moveFrom Fallback pPr rPr") ||
        (xml_is(node, "tr") && xml_child(xml_child(node, "trPr"), "del") != NULL))
        return true;
    if (!document->package->visible)
        return false;
    const xmlNode *properties = xml_child(node, "rPr");
    if (xml_is(node, "r"))
        return makes_invisible(properties) ||
               style_named(document, setting(properties, "rStyle")).invisible ||
               (word_in(slice_of(setting(properties, "color")), "ffffff") && !is_shaded(node));
    if (xml_is(node, "p"))
        return style_named(document, setting(xml_child(node, "pPr"), "pStyle")).invisible;
    const xmlNode *shape = xml_child(node, "nvSpPr nvGrpSpPr nvGraphicFramePr");
    return xml_flag(xml_child(shape ? shape : node, "cNvPr docPr"), "hidden");
}

static void write_children(struct document *document, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child != NULL; child = child->next)
        write_node(document, child);
}

/* The caller frees the result. */
static struct buf text_within(struct document *document, const xmlNode *node)
{
    struct buf text = { 0 }, *outer = document->out;
    document->out = &text;
    write_children(document, node);
    document->out = outer;
    return text;
}

/* 0 for a bullet. */
static long next_number(struct list *list, long level)
{
    if (list == NULL || level < 0 || level >= LEVELS || !list->numbered[level])
        return 0;
    for (long deeper = level + 1; deeper < LEVELS; deeper++)
        list->count[deeper] = 0;
    return list->start[level] + list->count[level]++;
}

static void write_paragraph(struct document *document, const xmlNode *node)
{
    const xmlNode *properties = xml_child(node, "pPr"), *numbering = xml_child(properties, "numPr");
    struct style style = style_named(document, setting(properties, "pStyle"));
    long list = xml_number(xml_child(numbering, "numId"), "val", style.list);
    struct buf text = text_within(document, node);
    if (list > 0 && style.heading == 0)
        lines_item(document->out,
                   next_number(g_hash_table_lookup(document->lists, GINT_TO_POINTER(list)),
                               xml_number(xml_child(numbering, "ilvl"), "val", 0)),
                   buf_slice(&text));
    else
        lines_paragraph(document->out, style.heading, buf_slice(&text));
    buf_free(&text);
}

static void add_cells(struct document *document, const xmlNode *parent, struct row *row)
{
    for (const xmlNode *cell = parent->children; cell != NULL; cell = cell->next) {
        if (xml_is(cell, "sdt sdtContent"))
            add_cells(document, cell, row);
        if (!xml_is(cell, "tc"))
            continue;
        struct buf text = text_within(document, cell);
        long span = xml_number(xml_child(xml_child(cell, "tcPr"), "gridSpan"), "val", 1);
        row_add(row, buf_slice(&text));
        row->cells += (size_t)CLAMP(span, 1, 64) - 1;
        buf_free(&text);
    }
}

static void write_reference(struct document *document, const xmlNode *node)
{
    const char *name = (const char *)node->name, *id = xml_attribute(node, "id");
    int kind = (int)(strlen(name) - strlen("Reference"));
    g_hash_table_add(document->notes,
                     arena_printf(&document->package->arena, "%.*s%s", kind, name, id));
}

static void write_node(struct document *document, const xmlNode *node)
{
    struct buf *out = document->out;
    if (node->type != XML_ELEMENT_NODE || is_left_out(document, node))
        return;
    if (xml_is(node, "t")) {
        bool raised =
            strcmp(setting(xml_child(node->parent, "rPr"), "vertAlign"), "superscript") == 0;
        buf_printf(out, "%s%s", raised ? lines_raised(slice_of(xml_text(node))) : "",
                   xml_text(node));
    } else if (xml_is(node, "p")) {
        write_paragraph(document, node);
    } else if (xml_is(node, "tab ptab br cr noBreakHyphen")) {
        buf_puts(out, xml_is(node, "br cr") ? "\n" : xml_is(node, "tab ptab") ? "\t" : "-");
    } else if (xml_is(node, "tr")) {
        struct row row = { .out = out, .for_draft = document->package->visible };
        add_cells(document, node, &row);
        row_end(&row);
    } else if (xml_is(node, "footnoteReference endnoteReference commentReference")) {
        write_reference(document, node);
    } else if (xml_is(node, "headerReference footerReference")) {
        g_ptr_array_add(document->parts, (void *)relations_target(&document->relations, node));
    } else {
        if (xml_is(node, "tbl"))
            lines_break(out, 2);
        write_children(document, node);
    }
}

static void visit_text(const xmlNode *node, void *context)
{
    struct document *document = context;
    if (xml_is(node, "p tbl sectPr del moveFrom")) {
        write_node(document, node);
        /* A section's settings stand in the properties of its last paragraph. */
        const xmlNode *section = xml_child(xml_child(node, "pPr"), "sectPr");
        if (section != NULL)
            write_node(document, section);
    }
}

static void visit_note(const xmlNode *node, void *context)
{
    struct document *document = context;
    char key[64];
    g_snprintf(key, sizeof key, "%s%s", (const char *)node->name, xml_attribute(node, "id"));
    if (!g_hash_table_contains(document->notes, key))
        return;
    struct buf text = text_within(document, node);
    lines_note(document->out, xml_is(node, "comment") ? "Comment" : "Note", buf_slice(&text));
    buf_free(&text);
}

static void walk_related(struct document *document, const char *type, const char *whole,
                         xml_visitor *visit)
{
    struct slice xml = package_part(document->package, relations_first(&document->relations, type));
    if (xml.ptr != NULL)
        xml_walk(document->package, xml, whole, visit, document);
}

static struct document document_open(struct package *package, const char *main)
{
    return (struct document){
        .package = package,
        .out = &package->result->text,
        .relations = relations_of(package, main),
        .styles = g_hash_table_new(g_str_hash, g_str_equal),
        .lists = g_hash_table_new(NULL, NULL),
        .parts = g_ptr_array_new(),
        .notes = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

static void document_close(struct document *document)
{
    relations_free(&document->relations);
    g_hash_table_destroy(document->styles);
    g_hash_table_destroy(document->lists);
    g_ptr_array_unref(document->parts);
    g_hash_table_destroy(document->notes);
}

void write_docx(struct package *package, const char *main)
{
    static const char *const blocks = "p tbl sectPr del moveFrom";
    struct document document = document_open(package, main);
    walk_related(&document, "styles", "style", add_style);
    walk_related(&document, "numbering", "abstractNum num", add_list);
    xml_walk(package, package_part(package, main), blocks, visit_text, &document);
    walk_related(&document, "footnotes", "footnote", visit_note);
    walk_related(&document, "endnotes", "endnote", visit_note);
    if (!package->visible)
        walk_related(&document, "comments", "comment", visit_note);
    for (unsigned i = 0, count = document.parts->len; i < count; i++) {
        char *path = document.parts->pdata[i];
        if (path != NULL && g_hash_table_add(document.notes, path))
            xml_walk(package, package_part(package, path), blocks, visit_text, &document);
    }
    document_close(&document);
}

static void visit_slide_list(const xmlNode *node, void *context)
{
    struct document *document = context;
    if (xml_is(node, "sldId") && xml_is(node->parent, "sldIdLst") &&
        !xml_is(node->parent->parent, "section"))
        g_ptr_array_add(document->parts, (void *)relations_target(&document->relations, node));
}

static void visit_slide(const xmlNode *node, void *context)
{
    struct document *document = context;
    if (xml_is(node, "sld"))
        document->skip_slide = document->package->visible && !xml_number(node, "show", 1);
    if (xml_is(node, "cSld") && !document->skip_slide) {
        lines_paragraph(document->out, 1, slice_of("Slide"));
        write_node(document, node);
    }
}

void write_pptx(struct package *package, const char *main)
{
    struct document document = document_open(package, main);
    xml_walk(package, package_part(package, main), "", visit_slide_list, &document);
    for (unsigned i = 0, count = document.parts->len; i < count; i++)
        xml_walk(package, package_part(package, document.parts->pdata[i]), "cSld", visit_slide,
                 &document);
    document_close(&document);
}
