/* OpenDocument: which parts are written, and in what order. */
#include "agents/inside/reader/odf_sheet.h"

#define MARGINS "header footer"
#define OTHER_MARGINS "header-left footer-left header-first footer-first"

struct document {
    struct odf_text text;
    struct buf margins;
    struct odf_sheet *sheet; /* NULL unless it is a spreadsheet */
};

static bool is_drawn_margin(const struct document *document, const xmlNode *node)
{
    if (odf_has(node, "display", "false"))
        return false;
    /* A short text may have no page for these. */
    if (xml_is(node, OTHER_MARGINS))
        return !document->text.package->visible;
    return xml_is(node, MARGINS);
}

static void visit(const xmlNode *node, void *context)
{
    struct document *document = context;
    struct odf_text *text = &document->text;
    if (xml_is(node, "spreadsheet") && document->sheet == NULL)
        document->sheet = arena_alloc(&text->package->arena, sizeof *document->sheet);
    if (xml_is(node, ODF_STYLES)) {
        odf_styles_add(&text->styles, node);
    } else if (document->sheet != NULL) {
        odf_sheet_visit(document->sheet, text, node);
    } else if (is_drawn_margin(document, node)) {
        odf_text_within(text, node, &document->margins);
    } else if (xml_is(node, "text") && xml_is(node->parent, "body")) {
        odf_text_write(text, node);
        buf_printf(&text->notes, "\n%s", buf_text(&document->margins));
    } else if (xml_is(node, "page")) {
        odf_text_write(text, node);
    }
}

void write_odf(struct package *package, struct slice styles, struct slice content)
{
    static const char *const whole =
        "text page tracked-changes " ODF_SHEET_WHOLE " " ODF_STYLES " " MARGINS " " OTHER_MARGINS;
    struct document document = { .text = odf_text_open(package) };
    if (styles.len > 0)
        xml_walk(package, styles, whole, visit, &document);
    xml_walk(package, content, whole, visit, &document);
    if (document.sheet != NULL)
        package->result->shape = PB__READING__SHAPE__TABLE;
    lines_paragraph(document.text.out, 0, buf_slice(&document.text.notes));
    buf_free(&document.margins);
    odf_text_close(&document.text);
}
