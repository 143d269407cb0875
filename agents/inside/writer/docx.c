/* A letter for Word: a ZIP of three parts, of which only the text's is not fixed. It has no
 * properties and no relationship to anything outside. libxml2 escapes the text. */
#include <archive.h>
#include <archive_entry.h>
#include <glib.h>
#include <libxml/entities.h>
#include <string.h>

#include "agents/inside/writer/writer.h"

enum { TWIPS_PER_POINT = 20 };

#define XML_START "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define SCHEMAS "http://schemas.openxmlformats.org/"

static const char content_types[] =
    XML_START "<Types xmlns=\"" SCHEMAS "package/2006/content-types\">"
              "<Default Extension=\"rels\" "
              "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
              "<Override PartName=\"/word/document.xml\" ContentType=\"application/"
              "vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml\"/></Types>";

static const char relationships[] = XML_START
    "<Relationships xmlns=\"" SCHEMAS "package/2006/relationships\">"
    "<Relationship Id=\"rId1\" Target=\"word/document.xml\" "
    "Type=\"" SCHEMAS "officeDocument/2006/relationships/officeDocument\"/></Relationships>";

struct look {
    int points, points_after;
    bool bold;
    const char *marker; /* of an item, or NULL */
};

static bool runs_right_to_left(const char *text)
{
    while (*text != '\0' && !g_unichar_isalpha(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    GUnicodeScript script = g_unichar_get_script(g_utf8_get_char(text));
    return script == G_UNICODE_SCRIPT_ARABIC || script == G_UNICODE_SCRIPT_HEBREW;
}

static void add_text(struct buf *xml, const char *text)
{
    xmlChar *escaped = xmlEncodeSpecialChars(NULL, (const xmlChar *)text);
    struct slice rest = slice_of((const char *)escaped);
    struct slice line;
    while (slice_split(&rest, '\n', &line)) {
        buf_printf(xml, "<w:t>%.*s</w:t>", (int)line.len, line.ptr);
        if (rest.len > 0)
            buf_puts(xml, "<w:br/>");
    }
    xmlFree(escaped);
}

static void add_paragraph(struct buf *xml, const char *text, struct look look)
{
    buf_puts(xml, "<w:p><w:pPr>");
    if (look.points == HEADING_POINTS)
        buf_puts(xml, "<w:keepNext/>");
    if (runs_right_to_left(text))
        buf_puts(xml, "<w:bidi/>");
    buf_printf(xml, "<w:spacing w:after=\"%d\" w:line=\"276\" w:lineRule=\"auto\"/>",
               look.points_after * TWIPS_PER_POINT);
    int indent = INDENT_POINTS * TWIPS_PER_POINT;
    if (look.marker != NULL)
        buf_printf(xml, "<w:ind w:left=\"%d\" w:hanging=\"%d\"/>", indent, indent);
    buf_puts(xml, "</w:pPr><w:r><w:rPr>"
                  "<w:rFonts w:ascii=\"Arial\" w:hAnsi=\"Arial\" w:cs=\"Arial\"/>");
    if (look.bold)
        buf_puts(xml, "<w:b/><w:bCs/>");
    int half_points = 2 * look.points;
    buf_printf(xml, "<w:sz w:val=\"%d\"/><w:szCs w:val=\"%d\"/></w:rPr>", half_points, half_points);
    if (look.marker != NULL) {
        add_text(xml, look.marker);
        buf_puts(xml, "<w:tab/>");
    }
    add_text(xml, text);
    buf_puts(xml, "</w:r></w:p>");
}

/* Moves `*at` past the table. */
static void add_table(struct buf *xml, const Pb__Document *document, size_t *at)
{
    size_t first = *at;
    size_t columns = table_columns(document, first);
    size_t width = (size_t)(paper_of(document).width - 2 * MARGIN_POINTS) * TWIPS_PER_POINT;
    buf_puts(xml, "<w:tbl><w:tblPr><w:tblW w:w=\"5000\" w:type=\"pct\"/><w:tblBorders>"
                  "<w:bottom w:val=\"single\" w:sz=\"4\"/><w:insideH w:val=\"single\" w:sz=\"4\"/>"
                  "</w:tblBorders></w:tblPr><w:tblGrid>");
    for (size_t i = 0; i < columns; i++)
        buf_printf(xml, "<w:gridCol w:w=\"%zu\"/>", width / columns);
    buf_puts(xml, "</w:tblGrid>");
    for (; block_is(document, *at, PB__BLOCK__KIND__ROW); (*at)++) {
        struct look look = { TEXT_POINTS - 1, .points_after = 2, .bold = *at == first };
        buf_puts(xml, "<w:tr>");
        for (size_t i = 0; i < columns; i++) {
            buf_puts(xml, "<w:tc>");
            add_paragraph(xml, block_text(document->blocks[*at], i), look);
            buf_puts(xml, "</w:tc>");
        }
        buf_puts(xml, "</w:tr>");
    }
    buf_puts(xml, "</w:tbl><w:p/>");
}

static void add_block(struct buf *xml, const Pb__Document *document, size_t at)
{
    const Pb__Block *block = document->blocks[at];
    const char *text = block_text(block, 0);
    struct look look = { TEXT_POINTS, .points_after = 10 };
    if (block->kind == PB__BLOCK__KIND__HEADING) {
        look.points = HEADING_POINTS;
        look.bold = true;
    } else if (block->kind == PB__BLOCK__KIND__ITEM) {
        look.marker = text;
        text = block_text(block, 1);
        if (block_is(document, at + 1, PB__BLOCK__KIND__ITEM))
            look.points_after = 4;
    }
    add_paragraph(xml, text, look);
}

static void add_document(struct buf *xml, const Pb__Document *document)
{
    buf_puts(xml,
             XML_START "<w:document xmlns:w=\"" SCHEMAS "wordprocessingml/2006/main\"><w:body>");
    size_t at = 0;
    while (at < document->n_blocks) {
        if (block_is(document, at, PB__BLOCK__KIND__ROW)) {
            add_table(xml, document, &at);
        } else {
            add_block(xml, document, at);
            at++;
        }
    }
    struct paper paper = paper_of(document);
    int margin = MARGIN_POINTS * TWIPS_PER_POINT;
    buf_printf(xml, "<w:sectPr><w:pgSz w:w=\"%d\" w:h=\"%d\"/>", paper.width * TWIPS_PER_POINT,
               paper.height * TWIPS_PER_POINT);
    buf_printf(xml,
               "<w:pgMar w:top=\"%d\" w:right=\"%d\" w:bottom=\"%d\" w:left=\"%d\" "
               "w:header=\"0\" w:footer=\"0\" w:gutter=\"0\"/>",
               margin, margin, margin, margin);
    buf_puts(xml, "</w:sectPr></w:body></w:document>");
}

static la_ssize_t collect(struct archive *zip, void *file, const void *bytes, size_t count)
{
    (void)zip;
    buf_append(file, (struct slice){ bytes, count });
    return (la_ssize_t)count;
}

/* With no time set, a part is dated to the first day that a ZIP can hold. */
static bool add_part(struct archive *zip, const char *name, struct slice bytes)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)bytes.len);
    int status = archive_write_header(zip, entry);
    archive_entry_free(entry);
    if (status != ARCHIVE_OK)
        return false;
    return archive_write_data(zip, bytes.ptr, bytes.len) == (la_ssize_t)bytes.len;
}

static bool pack(struct archive *zip, struct slice xml, struct buf *file)
{
    archive_write_set_format_zip(zip);
    archive_write_set_bytes_in_last_block(zip, 1); /* no padding */
    if (archive_write_open(zip, file, NULL, collect, NULL) != ARCHIVE_OK)
        return false;
    if (!add_part(zip, "[Content_Types].xml", slice_of(content_types)))
        return false;
    if (!add_part(zip, "_rels/.rels", slice_of(relationships)))
        return false;
    if (!add_part(zip, "word/document.xml", xml))
        return false;
    return archive_write_close(zip) == ARCHIVE_OK;
}

bool write_docx(struct writing *writing)
{
    struct buf xml = { 0 };
    add_document(&xml, writing->document);
    struct archive *zip = archive_write_new();
    bool packed = pack(zip, buf_slice(&xml), &writing->file);
    archive_write_free(zip);
    buf_free(&xml);
    return packed;
}
