#include "agents/inside/reader/docx_text.h"

#include <string.h>

#include "agents/inside/reader/clauses.h"
#include "agents/inside/reader/controls.h"
#include "agents/inside/reader/embedded.h"
#include "agents/inside/reader/slide_lists.h"
#include "base/utf8.h"

enum { SPAN_MAX = 64 };

/* Elements that stand for a character or a note, whatever they hold. */
static const struct {
    const char *names, *text;
} stand_ins[] = {
    { "tab ptab", "\t" },
    { "br cr", "\n" },
    { "noBreakHyphen", "-" },
    { "chart", " [Not read: a chart] " },
    { "oleObj", " [Not read: an embedded object] " },
    { "contentPart", " [Not read: handwriting] " },
    { "subDoc", " [Not read: a linked document] " },
};

/* Parts of an equation, or a reading aid above a word, and what keeps them apart on one line. */
static const struct {
    const char *name, *before, *after;
} wrappings[] = {
    { "num", "(", ")/" }, { "den", "(", ")" },        { "sup", "^(", ")" }, { "sub", "_(", ")" },
    { "rad", "√(", ")" }, { "deg", "root ", " of " }, { "mr", "[", "]" },   { "rt", "(", ")" },
};

static bool is_left_out(const struct word_text *text, const xmlNode *node)
{
    if (xml_is(node, "del moveFrom Fallback pPr rPr sdtPr lstStyle extLst"))
        return true;
    if (xml_is(node, "tr") && xml_child(xml_child(node, "trPr"), "del") != NULL)
        return true;
    if (!text->package->visible)
        return false;
    if (xml_is(node, "shape rect roundrect oval group"))
        return strstr(xml_attribute(node, "style"), "visibility:hidden") != NULL;
    const xmlNode *about = xml_child(node, "nvSpPr nvGrpSpPr nvGraphicFramePr nvPicPr");
    if (about == NULL)
        about = node;
    return xml_flag(xml_child(about, "cNvPr docPr"), "hidden");
}

static void write_children(struct word_text *text, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child != NULL; child = child->next)
        word_text_write(text, child);
}

struct buf word_text_within(struct word_text *text, const xmlNode *node)
{
    struct buf within = { 0 };
    struct buf *outer = text->out;
    struct pen outer_pen = text->pen;
    text->out = &within;
    text->pen = (struct pen){ 0 };
    write_children(text, node);
    text->out = outer;
    text->pen = outer_pen;
    return within;
}

/* Word takes a paragraph out of its list's count when its end is deleted or hidden. */
static bool is_counted(const xmlNode *paragraph, struct slice words)
{
    const xmlNode *properties = xml_child(paragraph, "pPr");
    const xmlNode *end = xml_child(properties, "rPr");
    if (words.len > 0)
        return true;
    if (xml_child(properties, "sectPr") != NULL)
        return false;
    return xml_child(end, "del moveFrom") == NULL && !word_is_on(end, "vanish");
}

static void write_paragraph(struct word_text *text, const xmlNode *node)
{
    struct buf boxes = { 0 };
    struct buf *outer_boxes = text->boxes;
    text->boxes = &boxes;
    struct buf words = word_text_within(text, node);
    text->boxes = outer_boxes;
    struct buf label = { 0 };
    if (xml_is(node->parent, "txBody"))
        slide_label(&text->slide_counts, node, &label);
    else if (is_counted(node, buf_slice(&words)))
        word_label(&text->styles, node, &label);
    bool for_draft = text->package->visible;
    if (words.len > 0 || !for_draft)
        clause_write(text->out, buf_slice(&label), word_heading(&text->styles, node),
                     buf_slice(&words), for_draft);
    lines_paragraph(text->out, 0, buf_slice(&boxes));
    buf_free(&label);
    buf_free(&words);
    buf_free(&boxes);
}

static void write_text_box(struct word_text *text, const xmlNode *node)
{
    struct buf words = word_text_within(text, node);
    if (text->boxes != NULL)
        lines_paragraph(text->boxes, 0, buf_slice(&words));
    else
        lines_paragraph(text->out, 0, buf_slice(&words));
    buf_free(&words);
}

static void write_run(struct word_text *text, const xmlNode *node)
{
    struct run_look found = word_run_look(&text->styles, node);
    if (found.unseen && text->package->visible) {
        /* A field may start or end in it. */
        struct buf nowhere = { 0 };
        for (const xmlNode *child = node->children; child != NULL; child = child->next)
            if (xml_is(child, "fldChar"))
                fields_follow(&text->fields, child, &nowhere);
        buf_free(&nowhere);
        return;
    }
    struct look outer = text->look;
    text->look = found.look;
    write_children(text, node);
    text->look = outer;
}

static void write_words(struct word_text *text, struct look look, const char *words)
{
    if (text->fields.instructing == 0)
        pen_write(&text->pen, text->out, look, slice_of(words));
}

static void write_symbol(struct word_text *text, const xmlNode *node)
{
    struct look look = text->look;
    look.font = symbol_font_named(xml_attribute(node, "font"));
    long point = strtol(xml_attribute(node, "char"), NULL, 16);
    struct buf character = { 0 };
    if (point >= ' ' && point <= 0xFFFF)
        utf8_put(&character, (int32_t)point);
    write_words(text, look, buf_text(&character));
    buf_free(&character);
}

/* A box of the newer kind holds a character of its author's choice, so its state is used. */
static void write_content_control(struct word_text *text, const xmlNode *node)
{
    const xmlNode *box = xml_child(xml_child(node, "sdtPr"), "checkbox");
    if (box == NULL) {
        write_children(text, node);
        return;
    }
    struct buf shown = word_text_within(text, node);
    struct slice words = slice_trim(buf_slice(&shown));
    bool is_one_mark = utf8_count(words) == 1 || slice_equal(words, slice_of("[symbol]"));
    if (is_one_mark || words.len == strlen("[x]"))
        pen_box(&text->pen, text->out, word_is_on(box, "checked"));
    else
        buf_append(text->out, buf_slice(&shown));
    buf_free(&shown);
}

/* A cell that is merged into another may still hold text, which is not drawn. */
static bool is_covered(const xmlNode *cell)
{
    const xmlNode *merge = xml_child(xml_child(cell, "tcPr"), "vMerge");
    if (merge != NULL)
        return strcmp(xml_attribute(merge, "val"), "restart") != 0;
    return xml_flag(cell, "hMerge") || xml_flag(cell, "vMerge");
}

static void add_cells(struct word_text *text, const xmlNode *parent, struct row *row)
{
    for (const xmlNode *cell = parent->children; cell != NULL; cell = cell->next) {
        if (xml_is(cell, "sdt sdtContent customXml"))
            add_cells(text, cell, row);
        if (!xml_is(cell, "tc"))
            continue;
        struct buf words = { 0 };
        if (!text->package->visible || !is_covered(cell))
            words = word_text_within(text, cell);
        long span = xml_number(xml_child(xml_child(cell, "tcPr"), "gridSpan"), "val", 1);
        row_add(row, buf_slice(&words));
        row->cells += (size_t)CLAMP(span, 1, SPAN_MAX) - 1;
        buf_free(&words);
    }
}

static void write_row(struct word_text *text, const xmlNode *node)
{
    bool nested = xml_enclosing(node, "tc") != NULL;
    struct row row = { .out = text->out, .for_draft = text->package->visible && !nested };
    long skipped = xml_number(xml_child(xml_child(node, "trPr"), "gridBefore"), "val", 0);
    row.cells = (size_t)CLAMP(skipped, 0, SPAN_MAX);
    add_cells(text, node, &row);
    row_end(&row);
}

static void write_table(struct word_text *text, const xmlNode *node)
{
    lines_break(text->out, 2);
    write_children(text, node);
    lines_break(text->out, 2);
}

static void write_reference(struct word_text *text, const xmlNode *node)
{
    if (text->package->visible && xml_is(node, "commentReference"))
        return;
    const char *name = (const char *)node->name;
    int kind = (int)(strlen(name) - strlen("Reference"));
    char *key =
        arena_printf(&text->package->arena, "%.*s%s", kind, name, xml_attribute(node, "id"));
    int number = GPOINTER_TO_INT(g_hash_table_lookup(text->notes, key));
    if (number == 0 && !xml_is(node, "commentReference")) {
        text->note_count++;
        number = text->note_count;
    }
    g_hash_table_insert(text->notes, key, GINT_TO_POINTER(number));
    if (number > 0)
        buf_printf(text->out, "[%d]", number);
}

/* A header for first or even pages is kept in the file when it is turned off. */
static void note_margin(struct word_text *text, const xmlNode *node)
{
    const char *type = xml_attribute(node, "type");
    bool drawn = true;
    if (strcmp(type, "first") == 0)
        drawn = word_is_on(node->parent, "titlePg");
    else if (strcmp(type, "even") == 0)
        drawn = text->even_pages_differ;
    const char *path = relations_target(&text->relations, node, "id");
    if (path != NULL && (drawn || !text->package->visible))
        g_ptr_array_add(text->margins, (void *)path);
}

static const char *description_of(const xmlNode *picture)
{
    for (const xmlNode *up = picture; up != NULL && !xml_is(up, "r"); up = up->parent) {
        const xmlNode *about = xml_child(xml_child(up, "nvPicPr"), "cNvPr");
        if (xml_attribute(about, "descr")[0] == '\0')
            about = xml_child(up, "docPr");
        if (xml_attribute(about, "descr")[0] != '\0')
            return xml_attribute(about, "descr");
    }
    return "";
}

static void write_picture(struct word_text *text, const xmlNode *node)
{
    const char *path = relations_target(&text->relations, node, "embed id");
    /* Word gives its old shapes an empty one. */
    if (path != NULL || xml_is(node, "blip") || xml_attribute(node, "src")[0] != '\0')
        embedded_picture(text->package, path, description_of(node), text->out);
}

static void write_picture_bytes(struct word_text *text, const xmlNode *node)
{
    embedded_picture_in_base64(text->package, xml_text(node), text->out);
}

static void write_object(struct word_text *text, const xmlNode *node)
{
    const xmlNode *control = xml_child(node, "control");
    if (control != NULL)
        control_write(text->package, relations_target(&text->relations, control, "id"), text->out);
    else if (xml_is(node, "object") || xml_child(node, "OLEObject") != NULL)
        embedded_unread(text->out, "an embedded object");
    else
        write_children(text, node);
}

static void visit_diagram(const xmlNode *node, void *context)
{
    struct buf *words = context;
    if (xml_is(node, "r"))
        lines_flow(words, slice_of(xml_text(xml_child(node, "t"))));
    else if (xml_is(node, "p br"))
        lines_flow(words, slice_of(" "));
}

/* A diagram may hold words that it does not draw, so a draft gets none. */
static void write_diagram(struct word_text *text, const xmlNode *node)
{
    struct slice xml = package_part(text->package, relations_target(&text->relations, node, "dm"));
    struct buf words = { 0 };
    if (xml.ptr != NULL && !text->package->visible && text->out->len <= READING_TEXT_MAX)
        xml_walk(text->package, xml, "r", visit_diagram, &words);
    if (words.len > 0)
        lines_note(text->out, "The words of a diagram", buf_slice(&words));
    else
        embedded_unread(text->out, "a diagram");
    buf_free(&words);
}

static void write_inserted_file(struct word_text *text, const xmlNode *node)
{
    embedded_file(text->package, relations_target(&text->relations, node, "id"), text->out);
}

static void write_word_art(struct word_text *text, const xmlNode *node)
{
    lines_paragraph(text->out, 0, slice_of(xml_attribute(node, "string")));
}

static void write_field_part(struct word_text *text, const xmlNode *node)
{
    fields_follow(&text->fields, node, text->out);
}

static void write_simple_field(struct word_text *text, const xmlNode *node)
{
    size_t before = text->out->len;
    write_children(text, node);
    if (text->out->len == before && (node->children == NULL || !text->package->visible))
        fields_draw(xml_attribute(node, "instr"), text->out);
}

static void write_characters(struct word_text *text, const xmlNode *node)
{
    write_words(text, text->look, xml_text(node));
}

static const char *sign_in(const xmlNode *properties, const char *name, const char *usual)
{
    if (xml_child(properties, name) == NULL)
        return usual;
    return word_setting(properties, name);
}

/* An equation stores its brackets, and signs such as that of a sum, as settings. */
static void write_brackets(struct word_text *text, const xmlNode *node)
{
    buf_puts(text->out, sign_in(xml_child(node, "dPr"), "begChr", "("));
    write_children(text, node);
    buf_puts(text->out, sign_in(xml_child(node, "dPr"), "endChr", ")"));
}

static void write_operator(struct word_text *text, const xmlNode *node)
{
    buf_puts(text->out, sign_in(node, "chr", "∫"));
}

static const struct {
    const char *names;
    void (*write)(struct word_text *text, const xmlNode *node);
} writers[] = {
    { "t", write_characters },
    { "r", write_run },
    { "p", write_paragraph },
    { "tr", write_row },
    { "tbl", write_table },
    { "sym", write_symbol },
    { "sdt", write_content_control },
    { "fldChar instrText", write_field_part },
    { "fldSimple", write_simple_field },
    { "footnoteReference endnoteReference commentReference", write_reference },
    { "headerReference footerReference", note_margin },
    { "txbxContent", write_text_box },
    { "blip imagedata", write_picture },
    { "binData", write_picture_bytes },
    { "object pict", write_object },
    { "relIds", write_diagram },
    { "altChunk", write_inserted_file },
    { "textpath", write_word_art },
    { "d", write_brackets },
    { "naryPr", write_operator },
};

static void write_wrapped(struct word_text *text, const xmlNode *node, size_t wrapping)
{
    struct buf words = word_text_within(text, node);
    if (words.len > 0)
        buf_printf(text->out, "%s%s%s", wrappings[wrapping].before, buf_text(&words),
                   wrappings[wrapping].after);
    buf_free(&words);
}

void word_text_write(struct word_text *text, const xmlNode *node)
{
    if (node->type != XML_ELEMENT_NODE || is_left_out(text, node))
        return;
    for (size_t i = 0; i < COUNT(writers); i++) {
        if (xml_is(node, writers[i].names)) {
            writers[i].write(text, node);
            return;
        }
    }
    for (size_t i = 0; i < COUNT(stand_ins); i++) {
        if (xml_is(node, stand_ins[i].names)) {
            write_words(text, (struct look){ .struck = text->look.struck }, stand_ins[i].text);
            return;
        }
    }
    for (size_t i = 0; i < COUNT(wrappings); i++) {
        if (xml_is(node, wrappings[i].name)) {
            write_wrapped(text, node, i);
            return;
        }
    }
    write_children(text, node);
}

void word_text_walk(struct word_text *text, const char *path, const char *whole, xml_visitor *visit)
{
    if (path == NULL)
        path = "";
    text->relations = relations_of(text->package, path);
    text->fields.open = 0;
    text->fields.instructing = 0;
    xml_walk(text->package, package_part(text->package, path), whole, visit, text);
    relations_free(&text->relations);
}

struct word_text word_text_open(struct package *package, struct buf *out)
{
    return (struct word_text){
        .package = package,
        .out = out,
        .styles = word_styles_new(&package->arena),
        .margins = g_ptr_array_new(),
        .notes = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void word_text_close(struct word_text *text)
{
    word_styles_free(&text->styles);
    g_ptr_array_unref(text->margins);
    g_hash_table_destroy(text->notes);
    buf_free(&text->fields.instruction);
}
