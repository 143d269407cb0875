/* PowerPoint: each slide, and then its speaker's notes and comments. */
#include <string.h>

#include "agents/inside/reader/docx_text.h"

struct slides {
    struct word_text text; /* first, since word_text_walk() hands it to the visitor */
    struct relations relations;
    GPtrArray *paths;
    double width, height; /* 0 if the file does not say */
};

static double measure(const xmlNode *node, const char *attribute)
{
    return g_ascii_strtod(xml_attribute(node, attribute), NULL);
}

static void visit_presentation(const xmlNode *node, void *context)
{
    struct slides *slides = context;
    if (xml_is(node, "sldSz")) {
        slides->width = measure(node, "cx");
        slides->height = measure(node, "cy");
    }
    if (xml_is(node, "sldId") && xml_is(node->parent, "sldIdLst") &&
        !xml_is(node->parent->parent, "section"))
        g_ptr_array_add(slides->paths, (void *)relations_target(&slides->relations, node, "id"));
}

/* People park what they do not want to show beside the slide. */
static bool lies_outside(const struct slides *slides, const xmlNode *shape)
{
    const xmlNode *place = xml_child(xml_child(shape, "spPr grpSpPr"), "xfrm");
    if (place == NULL)
        place = xml_child(shape, "xfrm");
    if (place == NULL || slides->width == 0)
        return false;
    double left = measure(xml_child(place, "off"), "x");
    double top = measure(xml_child(place, "off"), "y");
    if (left > slides->width || top > slides->height)
        return true;
    double right = left + measure(xml_child(place, "ext"), "cx");
    double bottom = top + measure(xml_child(place, "ext"), "cy");
    return right < 0 || bottom < 0;
}

static void write_shapes(struct slides *slides, const xmlNode *tree)
{
    for (const xmlNode *shape = tree->children; shape != NULL; shape = shape->next)
        if (!slides->text.package->visible || !lies_outside(slides, shape))
            word_text_write(&slides->text, shape);
}

static void visit_slide(const xmlNode *node, void *context)
{
    struct slides *slides = context;
    if (!xml_is(node, "cSld"))
        return;
    bool hidden = word_in(slice_of(xml_attribute(node->parent, "show")), "0 false");
    if (hidden && slides->text.package->visible)
        return;
    lines_paragraph(slides->text.out, 1, slice_of(hidden ? "Slide (hidden)" : "Slide"));
    for (const xmlNode *child = node->children; child != NULL; child = child->next) {
        if (xml_is(child, "spTree"))
            write_shapes(slides, child);
        else
            word_text_write(&slides->text, child);
    }
}

/* The page of notes also has shapes for its number and its date. */
static void visit_notes(const xmlNode *node, void *context)
{
    struct word_text *text = context;
    const xmlNode *role = xml_child(xml_child(xml_child(node, "nvSpPr"), "nvPr"), "ph");
    if (strcmp(xml_attribute(role, "type"), "body") != 0)
        return;
    struct buf words = word_text_within(text, node);
    lines_note(text->out, "Note", buf_slice(&words));
    buf_free(&words);
}

/* An older comment is plain text, and a newer one has paragraphs. */
static void visit_comment(const xmlNode *node, void *context)
{
    struct word_text *text = context;
    if (!xml_is(node, "text txBody"))
        return;
    struct buf words = word_text_within(text, node);
    buf_puts(&words, xml_text(node));
    lines_note(text->out, "Comment", buf_slice(&words));
    buf_free(&words);
}

static void write_remarks(struct word_text *text, const char *slide)
{
    struct relations relations = relations_of(text->package, slide);
    const char *notes = relations_first(&relations, "notesSlide");
    if (package_part(text->package, notes).ptr != NULL)
        word_text_walk(text, notes, "sp", visit_notes);
    const char *comments = relations_first(&relations, "comments");
    if (package_part(text->package, comments).ptr != NULL)
        word_text_walk(text, comments, "text txBody", visit_comment);
    relations_free(&relations);
}

void write_pptx(struct package *package, const char *main)
{
    struct slides slides = {
        .text = word_text_open(package, &package->result->text),
        .relations = relations_of(package, main),
        .paths = g_ptr_array_new(),
    };
    xml_walk(package, package_part(package, main), "", visit_presentation, &slides);
    for (unsigned i = 0; i < slides.paths->len; i++) {
        const char *path = slides.paths->pdata[i];
        word_text_walk(&slides.text, path, "cSld", visit_slide);
        if (path != NULL && !package->visible)
            write_remarks(&slides.text, path);
    }
    word_text_close(&slides.text);
    relations_free(&slides.relations);
    g_ptr_array_unref(slides.paths);
}
