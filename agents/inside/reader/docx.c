/* Word: which parts are written, and in what order. */
#include <string.h>

#include "agents/inside/reader/docx_text.h"

#define BLOCKS "p tbl sectPr del moveFrom altChunk"

static void visit_text(const xmlNode *node, void *context)
{
    struct word_text *text = context;
    if (!xml_is(node, BLOCKS))
        return;
    word_text_write(text, node);
    /* A section's settings stand in the properties of its last paragraph. */
    const xmlNode *section = xml_child(xml_child(node, "pPr"), "sectPr");
    if (section != NULL)
        word_text_write(text, section);
}

static void visit_note(const xmlNode *node, void *context)
{
    struct word_text *text = context;
    char key[64];
    g_snprintf(key, sizeof key, "%s%s", (const char *)node->name, xml_attribute(node, "id"));
    void *number;
    if (!g_hash_table_lookup_extended(text->notes, key, NULL, &number))
        return;
    char label[32] = "Comment";
    if (!xml_is(node, "comment"))
        g_snprintf(label, sizeof label, "Note %d", GPOINTER_TO_INT(number));
    struct buf words = word_text_within(text, node);
    lines_note(text->out, label, buf_slice(&words));
    buf_free(&words);
}

static void visit_setting(const xmlNode *node, void *context)
{
    struct word_text *text = context;
    if (xml_is(node, "evenAndOddHeaders"))
        text->even_pages_differ = !word_in(slice_of(xml_attribute(node, "val")), "0 false off");
}

static void visit_style(const xmlNode *node, void *context)
{
    struct word_text *text = context;
    word_styles_add(node, &text->styles);
}

static void visit_anything(const xmlNode *node, void *context)
{
    visit_style(node, context);
    visit_text(node, context);
    visit_note(node, context);
}

/* In the order in which they are needed. The main part has no type here. */
static const struct {
    const char *type, *whole;
    xml_visitor *visit;
} word_parts[] = {
    { "settings", "", visit_setting },
    { "styles", WORD_STYLES_WHOLE, visit_style },
    { "numbering", WORD_STYLES_WHOLE, visit_style },
    { NULL, BLOCKS, visit_text },
    { "footnotes", "footnote", visit_note },
    { "endnotes", "endnote", visit_note },
    { "comments", "comment", visit_note },
};

void write_docx(struct package *package, const char *main)
{
    struct word_text text = word_text_open(package, &package->result->text);
    struct relations relations = relations_of(package, main);
    for (size_t i = 0; i < COUNT(word_parts); i++) {
        const char *path = main;
        if (word_parts[i].type != NULL)
            path = relations_first(&relations, word_parts[i].type);
        if (path == main || package_part(package, path).ptr != NULL)
            word_text_walk(&text, path, word_parts[i].whole, word_parts[i].visit);
    }
    GHashTable *written = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0, count = text.margins->len; i < count; i++)
        if (g_hash_table_add(written, text.margins->pdata[i]))
            word_text_walk(&text, text.margins->pdata[i], BLOCKS, visit_text);
    g_hash_table_destroy(written);
    relations_free(&relations);
    word_text_close(&text);
}

void write_flat_docx(struct package *package, struct slice xml)
{
    struct word_text text = word_text_open(package, &package->result->text);
    text.relations = relations_of(package, "");
    xml_walk(package, xml, WORD_STYLES_WHOLE " " BLOCKS " footnote endnote comment", visit_anything,
             &text);
    relations_free(&text.relations);
    word_text_close(&text);
}
