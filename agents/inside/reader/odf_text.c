#include "agents/inside/reader/odf_text.h"

#include <string.h>

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/embedded.h"
#include "agents/inside/reader/odf_forms.h"

enum { SPACES_MAX = 80 };

static struct odf_style style_of(const struct odf_text *text, const xmlNode *node)
{
    return odf_style_named(&text->styles, xml_attribute(node, "style-name"));
}

static bool is_lost_in_its_ground(const struct odf_text *text, const xmlNode *node)
{
    if (!xml_is(node, "p h span"))
        return false;
    struct odf_style style = style_of(text, node);
    for (const xmlNode *up = node; up != NULL && up->type == XML_ELEMENT_NODE; up = up->parent) {
        odf_inherit_colours(&style, style_of(text, up));
        if (xml_is(up, "page")) /* a slide takes its background from elsewhere */
            style.ground = colour_or(style.ground, COLOUR_UNKNOWN);
    }
    return odf_is_lost_in_its_ground(style);
}

static bool is_invisible(const struct odf_text *text, const xmlNode *node)
{
    if (xml_is(node, "annotation notes hidden-text covered-table-cell"))
        return true;
    if (odf_has(node, "display", "none condition") ||
        odf_has(node, "visibility", "collapse filter"))
        return true;
    if (xml_flag(xml_child(node, "hidden-paragraph"), "is-hidden"))
        return true;
    return style_of(text, node).invisible || is_lost_in_its_ground(text, node);
}

bool odf_is_left_out(const struct odf_text *text, const xmlNode *node)
{
    if (xml_is(node, "number")) /* a copy of the label that is counted here */
        return true;
    /* Within a paragraph, a title or a date is a field that is displayed. */
    if (xml_is(node, "tracked-changes title desc binary-data note-citation creator date "
                     "creator-initials date-string index-title-template") &&
        !xml_is(node->parent, "p h span a"))
        return true;
    return text->package->visible && is_invisible(text, node);
}

static void write_children(struct odf_text *text, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child != NULL; child = child->next)
        odf_text_write(text, child);
}

static void divert(struct odf_text *text, const xmlNode *node, struct buf *out,
                   void (*write)(struct odf_text *text, const xmlNode *node))
{
    struct buf *outer = text->out;
    struct pen outer_pen = text->pen;
    text->out = out;
    text->pen = (struct pen){ 0 };
    write(text, node);
    text->out = outer;
    text->pen = outer_pen;
}

void odf_text_within(struct odf_text *text, const xmlNode *node, struct buf *out)
{
    divert(text, node, out, write_children);
}

void odf_text_into(struct odf_text *text, const xmlNode *node, struct buf *out)
{
    divert(text, node, out, odf_text_write);
}

/* For a note or a box, which takes neither the look nor the list of the text around it. */
static void gather_apart(struct odf_text *text, const xmlNode *node, struct buf *out)
{
    struct look look = text->look;
    struct odf_list list = text->list;
    text->look = (struct look){ 0 };
    text->list = (struct odf_list){ 0 };
    odf_text_within(text, node, out);
    text->look = look;
    text->list = list;
}

static void write_characters(struct odf_text *text, const xmlNode *node)
{
    /* A run of white space is one space, also where it runs on from the text before. */
    struct buf *out = text->out;
    struct buf flowed = { 0 };
    bool after_word = out->len > 0 && !g_ascii_isspace(out->ptr[out->len - 1]);
    buf_putc(&flowed, after_word ? 'x' : ' ');
    lines_flow(&flowed, slice_of((const char *)node->content));
    pen_write(&text->pen, out, text->look, slice_skip(buf_slice(&flowed), 1));
    buf_free(&flowed);
}

static void write_space(struct odf_text *text, const xmlNode *node)
{
    char space[SPACES_MAX + 1] = "\n";
    long count = xml_number(node, "c", 1);
    if (xml_is(node, "s"))
        memset(space, ' ', (size_t)CLAMP(count, 1, SPACES_MAX));
    else if (xml_is(node, "tab"))
        space[0] = '\t';
    pen_write(&text->pen, text->out, text->look, slice_of(space));
}

static void write_span(struct odf_text *text, const xmlNode *node)
{
    struct look outer = text->look;
    text->look = odf_look(&text->styles, xml_attribute(node, "style-name"), outer);
    write_children(text, node);
    text->look = outer;
}

static struct counts *new_counts(struct odf_text *text)
{
    return arena_alloc(&text->package->arena, sizeof(struct counts));
}

/* `numbered` may say where to start again. */
static void count_item(struct odf_list list, const xmlNode *numbered, struct buf *label)
{
    if (list.style == NULL) {
        buf_puts(label, "-");
        return;
    }
    long depth = CLAMP(list.depth, 0, LEVELS - 1);
    long start = xml_number(numbered, "start-value", -1);
    if (start >= 0) {
        list.counts->begun[depth] = true;
        list.counts->at[depth] = start - 1;
    }
    clause_next(label, list.style->levels, list.counts, depth);
}

static void find_label(struct odf_text *text, const xmlNode *node, struct buf *label)
{
    const xmlNode *item = node->parent;
    const char *own_style = style_of(text, node).list;
    if (xml_is(item, "list-item") && text->list.counts != NULL) {
        struct odf_list list = text->list;
        if (list.style == NULL && own_style != NULL)
            list.style = g_hash_table_lookup(text->styles.lists, own_style);
        if (node == xml_child(item, "p h list"))
            count_item(list, item, label);
        return;
    }
    struct odf_list_style *outline = text->styles.outline;
    if (!xml_is(node, "h") || outline == NULL || xml_flag(node, "is-list-header"))
        return;
    if (xml_is(item, "list-header") || (own_style != NULL && own_style[0] == '\0'))
        return;
    if (outline->last == NULL)
        outline->last = new_counts(text);
    long depth = xml_number(node, "outline-level", 1) - 1;
    count_item((struct odf_list){ outline, outline->last, depth }, node, label);
}

static void write_paragraph(struct odf_text *text, const xmlNode *node)
{
    struct buf label = { 0 };
    struct buf words = { 0 };
    struct buf boxes = { 0 };
    find_label(text, node, &label);
    struct buf *outer_boxes = text->boxes;
    text->boxes = &boxes;
    divert(text, node, &words, write_span);
    text->boxes = outer_boxes;
    long heading = 0;
    if (xml_is(node, "h"))
        heading = xml_number(node, "outline-level", 1);
    bool for_draft = text->package->visible;
    if (words.len > 0 || !for_draft)
        clause_write(text->out, buf_slice(&label), heading, buf_slice(&words), for_draft);
    lines_paragraph(text->out, 0, buf_slice(&boxes));
    buf_free(&label);
    buf_free(&words);
    buf_free(&boxes);
}

static struct counts *counts_for(struct odf_text *text, const xmlNode *node,
                                 struct odf_list_style *style)
{
    struct counts *counts =
        g_hash_table_lookup(text->counts_by_id, xml_attribute(node, "continue-list"));
    if (counts == NULL && style != NULL && xml_flag(node, "continue-numbering"))
        counts = style->last;
    /* Headings are counted together, whether or not they stand in a list. */
    if (counts == NULL && style != NULL && style == text->styles.outline)
        counts = style->last;
    if (counts == NULL)
        counts = new_counts(text);
    if (style != NULL)
        style->last = counts;
    const char *id = xml_attribute(node, "id");
    if (id[0] != '\0')
        g_hash_table_insert(text->counts_by_id, arena_strdup(&text->package->arena, id), counts);
    return counts;
}

static void write_list(struct odf_text *text, const xmlNode *node)
{
    struct odf_list outer = text->list;
    struct odf_list_style *style =
        g_hash_table_lookup(text->styles.lists, xml_attribute(node, "style-name"));
    if (outer.counts != NULL && xml_is(node->parent, "list-item list-header")) {
        text->list.depth++;
        if (style != NULL)
            text->list.style = style;
    } else {
        text->list = (struct odf_list){ style, counts_for(text, node, style), 0 };
    }
    write_children(text, node);
    text->list = outer;
}

static void write_note(struct odf_text *text, const xmlNode *node)
{
    char label[32] = "Note";
    if (xml_is(node, "annotation")) {
        g_strlcpy(label, "Comment", sizeof label);
    } else if (xml_is(node, "note")) {
        text->note_count++;
        buf_printf(text->out, "[%d]", text->note_count);
        g_snprintf(label, sizeof label, "Note %d", text->note_count);
    }
    struct buf words = { 0 };
    gather_apart(text, node, &words);
    lines_note(&text->notes, label, buf_slice(&words));
    buf_free(&words);
}

static void write_row(struct odf_text *text, const xmlNode *node)
{
    bool nested = xml_enclosing(node, "table-cell") != NULL;
    struct row row = { .out = text->out, .for_draft = text->package->visible && !nested };
    struct buf words = { 0 };
    for (const xmlNode *cell = node->children; cell != NULL; cell = cell->next) {
        if (!xml_is(cell, "table-cell covered-table-cell"))
            continue;
        buf_truncate(&words, 0);
        odf_text_into(text, cell, &words);
        long count = xml_number(cell, "number-columns-repeated", 1);
        for (; count > 0 && row.cells < COLUMNS_MAX && row.out->len <= READING_TEXT_MAX; count--)
            row_add(&row, buf_slice(&words));
    }
    row_end(&row);
    buf_free(&words);
}

static void write_table(struct odf_text *text, const xmlNode *node)
{
    lines_break(text->out, 2);
    write_children(text, node);
    lines_break(text->out, 2);
}

static void write_slide(struct odf_text *text, const xmlNode *node)
{
    lines_paragraph(text->out, 1, slice_of("Slide"));
    write_children(text, node);
}

static void write_box(struct odf_text *text, const xmlNode *node)
{
    struct buf words = { 0 };
    gather_apart(text, node, &words);
    if (text->boxes != NULL)
        lines_paragraph(text->boxes, 0, buf_slice(&words));
    else
        lines_paragraph(text->out, 0, buf_slice(&words));
    buf_free(&words);
}

static void write_picture(struct odf_text *text, const xmlNode *frame)
{
    /* A drawing in SVG is followed by the same as a PNG. */
    const xmlNode *image = NULL;
    for (const xmlNode *child = frame->children; child != NULL; child = child->next)
        if (xml_is(child, "image"))
            image = child;
    const xmlNode *bytes = xml_child(image, "binary-data");
    const char *path = xml_attribute(image, "href");
    if (g_str_has_prefix(path, "./"))
        path += strlen("./");
    if (bytes != NULL)
        embedded_picture_in_base64(text->package, xml_text(bytes), text->out);
    else
        embedded_picture(text->package, path, xml_text(xml_child(frame, "desc")), text->out);
}

/* A frame holds one thing, and then pictures of it for programs that cannot draw it. */
static void write_frame(struct odf_text *text, const xmlNode *node)
{
    const xmlNode *content = xml_child(node, "text-box table");
    if (content != NULL)
        odf_text_write(text, content);
    else if (xml_child(node, "object object-ole plugin applet floating-frame") != NULL)
        embedded_unread(text->out, "a chart or an embedded object");
    else if (xml_child(node, "image") != NULL)
        write_picture(text, node);
    else
        write_children(text, node);
}

static void note_forms(struct odf_text *text, const xmlNode *node)
{
    odf_forms_add(text->package, node, text->controls);
}

static void write_control(struct odf_text *text, const xmlNode *node)
{
    const char *shown = g_hash_table_lookup(text->controls, xml_attribute(node, "control"));
    if (shown == NULL || text->out->len > READING_TEXT_MAX)
        return;
    lines_flow(text->out, slice_of(" "));
    lines_flow(text->out, slice_of(shown));
    lines_flow(text->out, slice_of(" "));
}

static void write_fieldmark(struct odf_text *text, const xmlNode *node)
{
    odf_fieldmark_write(node, text->out);
}

static void write_reading_aid(struct odf_text *text, const xmlNode *node)
{
    buf_printf(text->out, "(%s)", xml_text(node));
}

static const struct {
    const char *names;
    void (*write)(struct odf_text *text, const xmlNode *node);
} writers[] = {
    { "span", write_span },
    { "p h", write_paragraph },
    { "s tab line-break", write_space },
    { "list", write_list },
    { "note annotation notes", write_note },
    { "table-row", write_row },
    { "table", write_table },
    { "page", write_slide },
    { "frame", write_frame },
    { "text-box custom-shape rect ellipse circle caption", write_box },
    { "forms", note_forms },
    { "control", write_control },
    { "fieldmark fieldmark-start", write_fieldmark },
    { "ruby-text", write_reading_aid },
};

void odf_text_write(struct odf_text *text, const xmlNode *node)
{
    if (node->type == XML_TEXT_NODE)
        write_characters(text, node);
    if (node->type != XML_ELEMENT_NODE || odf_is_left_out(text, node))
        return;
    for (size_t i = 0; i < COUNT(writers); i++) {
        if (xml_is(node, writers[i].names)) {
            writers[i].write(text, node);
            return;
        }
    }
    write_children(text, node);
}

struct odf_text odf_text_open(struct package *package)
{
    return (struct odf_text){
        .package = package,
        .out = &package->result->text,
        .styles = odf_styles_new(&package->arena),
        .controls = g_hash_table_new(g_str_hash, g_str_equal),
        .counts_by_id = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void odf_text_close(struct odf_text *text)
{
    odf_styles_free(&text->styles);
    g_hash_table_destroy(text->controls);
    g_hash_table_destroy(text->counts_by_id);
    buf_free(&text->notes);
}
