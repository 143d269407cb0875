#include "agents/inside/reader/xlsx_notes.h"

#include <libxml/HTMLparser.h>
#include <string.h>

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/controls.h"
#include "agents/inside/reader/docx_text.h"
#include "agents/inside/reader/embedded.h"
#include "agents/inside/reader/xlsx_styles.h"

#define ANCHORS "twoCellAnchor oneCellAnchor absoluteAnchor"
#define COMMENT "Comment on"
#define OBJECT "At"

struct gathering {
    struct word_text text; /* first, since word_text_walk() hands it to the visitor */
    GArray *notes;
    GHashTable *threads;  /* the cells that have one */
    GHashTable *controls; /* from a shape's id to the part of its ActiveX control */
};

/* Takes `words`. */
static void add_note(struct gathering *all, struct sheet_note note, struct buf *words)
{
    note.text = arena_take(&all->text.package->arena, words);
    note.column = MIN(note.column, COLUMNS_MAX - 1);
    g_array_append_val(all->notes, note);
}

static void visit_comment(const xmlNode *node, void *context)
{
    struct gathering *all = context;
    struct arena *arena = &all->text.package->arena;
    struct sheet_note note = { .label = COMMENT };
    const char *cell = xml_attribute(node, "ref");
    const char *reference = cell;
    if (!xml_is(node, "comment threadedComment") ||
        !excel_place(&reference, &note.row, &note.column))
        return;
    struct buf words = { 0 };
    if (xml_is(node, "threadedComment")) {
        g_hash_table_add(all->threads, arena_strdup(arena, cell));
        if (xml_attribute(node, "parentId")[0] != '\0')
            note.label = "Reply on";
        buf_puts(&words, xml_text(xml_child(node, "text")));
    } else if (!g_hash_table_contains(all->threads, cell)) { /* else a copy, for older Excels */
        const struct piece *pieces = pieces_of(xml_child(node, "text"), arena);
        pieces_write(&words, pieces, &(struct cell_style){ 0 }, false);
    }
    add_note(all, note, &words);
}

static size_t number_within(const xmlNode *node, const char *name)
{
    return strtoul(xml_text(xml_child(node, name)), NULL, 10);
}

static void visit_drawing(const xmlNode *node, void *context)
{
    struct gathering *all = context;
    if (!xml_is(node, ANCHORS) || xml_is(node->parent, "Fallback"))
        return;
    /* A form's control has a hidden twin here. */
    const xmlNode *about = xml_child(xml_child(xml_child(node, "sp"), "nvSpPr"), "cNvPr");
    if (xml_flag(about, "hidden"))
        return;
    const xmlNode *from = xml_child(node, "from");
    struct sheet_note note = { number_within(from, "row"), number_within(from, "col"), OBJECT, "" };
    struct buf words = word_text_within(&all->text, node);
    add_note(all, note, &words);
}

static void visit_control(const xmlNode *node, void *context)
{
    struct gathering *all = context;
    if (!xml_is(node, "control"))
        return;
    struct arena *arena = &all->text.package->arena;
    void *path = (void *)relations_target(&all->text.relations, node, "id");
    g_hash_table_insert(all->controls, arena_strdup(arena, xml_attribute(node, "name")), path);
}

/* The HTML parser may leave a prefix on a name. */
static const xmlNode *find_within(const xmlNode *node, const char *name)
{
    for (const xmlNode *child = node->children; child != NULL; child = child->next) {
        if (child->type != XML_ELEMENT_NODE)
            continue;
        const char *local = (const char *)child->name;
        if (strchr(local, ':') != NULL)
            local = strchr(local, ':') + 1;
        if (strcmp(local, name) == 0)
            return child;
    }
    return NULL;
}

static void put_content(struct buf *out, const xmlNode *node)
{
    xmlChar *content = xmlNodeGetContent(node);
    if (content != NULL)
        lines_flow(out, slice_of((const char *)content));
    xmlFree(content);
}

static void write_old_shape(struct gathering *all, const xmlNode *shape, const xmlNode *data,
                            struct buf *words)
{
    struct slice type = slice_of(xml_attribute(data, "objecttype"));
    const char *control = g_hash_table_lookup(all->controls, xml_attribute(shape, "id"));
    if (control != NULL) {
        control_write(all->text.package, control, words);
    } else if (word_in(type, "Pict")) {
        embedded_unread(words, "an embedded object");
    } else if (word_in(type, "Drop List")) {
        embedded_unread(words, "a list to choose from");
    } else if (!word_in(type, "Note")) {
        const xmlNode *checked = find_within(data, "checked");
        bool ticked = checked != NULL && !word_in(slice_trim(slice_of(xml_text(checked))), "0 2");
        if (word_in(type, "Checkbox Radio"))
            pen_box(&(struct pen){ 0 }, words, ticked);
        put_content(words, find_within(shape, "textbox"));
    }
}

static void visit_old_shapes(struct gathering *all, const xmlNode *node)
{
    const xmlNode *data = find_within(node, "clientdata");
    if (data == NULL) {
        for (const xmlNode *child = node->children; child != NULL; child = child->next)
            if (child->type == XML_ELEMENT_NODE)
                visit_old_shapes(all, child);
        return;
    }
    if (strstr(xml_attribute(node, "style"), "visibility:hidden") != NULL)
        return;
    /* The anchor is "column, offset, row, offset, ...". */
    struct sheet_note note = { .label = OBJECT };
    char **anchor = g_strsplit(xml_text(find_within(data, "anchor")), ",", 4);
    if (g_strv_length(anchor) == 4) {
        note.column = strtoul(anchor[0], NULL, 10);
        note.row = strtoul(anchor[2], NULL, 10);
    }
    g_strfreev(anchor);
    struct buf words = { 0 };
    write_old_shape(all, node, data, &words);
    add_note(all, note, &words);
}

/* A form's controls are in VML, where Excel writes HTML's <br> and so no sound XML. */
static void read_old_shapes(struct gathering *all, const char *path)
{
    struct buf bytes = { 0 };
    package_load(all->text.package, path, &bytes);
    int options = HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING;
    xmlDoc *document = htmlReadMemory(buf_text(&bytes), (int)bytes.len, NULL, "UTF-8", options);
    const xmlNode *root = xmlDocGetRootElement(document);
    if (root != NULL)
        visit_old_shapes(all, root);
    xmlFreeDoc(document);
    buf_free(&bytes);
}

static void read_related(struct gathering *all, const char *type, const char *path)
{
    struct package *package = all->text.package;
    if (strcmp(type, "vmlDrawing") == 0)
        read_old_shapes(all, path);
    if (package_part(package, path).ptr == NULL)
        return;
    if (strcmp(type, "drawing") == 0)
        word_text_walk(&all->text, path, ANCHORS, visit_drawing);
    else if (word_in(slice_of(type), "comments threadedComment") && !package->visible)
        word_text_walk(&all->text, path, "comment threadedComment", visit_comment);
}

static int by_place(const void *left, const void *right)
{
    const struct sheet_note *a = left;
    const struct sheet_note *b = right;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (int)a->column - (int)b->column;
}

GArray *sheet_notes_read(struct package *package, const char *path)
{
    static const char *const types[] = { "threadedComment", "comments", "drawing", "vmlDrawing" };
    struct gathering all = {
        .text = word_text_open(package, NULL),
        .notes = g_array_new(FALSE, FALSE, sizeof(struct sheet_note)),
        .threads = g_hash_table_new(g_str_hash, g_str_equal),
        .controls = g_hash_table_new(g_str_hash, g_str_equal),
    };
    struct relations relations = relations_of(package, path);
    if (relations_first(&relations, "control") != NULL)
        word_text_walk(&all.text, path, "", visit_control);
    for (size_t i = 0; i < COUNT(types); i++)
        for (unsigned j = 0; j < relations.types->len; j++)
            if (strcmp(relations.types->pdata[j], types[i]) == 0)
                read_related(&all, types[i], relations.paths->pdata[j]);
    relations_free(&relations);
    g_hash_table_destroy(all.threads);
    g_hash_table_destroy(all.controls);
    word_text_close(&all.text);
    g_array_sort(all.notes, by_place); /* it is stable, so replies stay in order */
    return all.notes;
}
