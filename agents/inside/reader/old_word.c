/* libwv hands over a document one character at a time, with the look of each. */
#include "agents/inside/reader/old_word.h"

#include <gsf/gsf.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/compound.h"
#include "agents/inside/reader/old_word_parts.h"
#include "agents/inside/reader/reading.h"
#include "base/files.h"
#include "base/utf8.h"

/* Characters with a meaning of their own. */
enum { PICTURE = 1, NOTE_MARK = 2, CELL_END = 7, DRAWING = 8, LINE_END = 11, PAGE_END = 12 };
enum {
    PARAGRAPH_END = 13,
    COLUMN_END = 14,
    FIELD_START = 19,
    FIELD_SEPARATOR = 20,
    FIELD_END = 21
};
enum { FIXED_HYPHEN = 30, SYMBOL = 40 };
enum { WHITE = 8, HEADINGS = 9, LOCKED = 0x8000 };
enum { NO_LANGUAGE = 0x400, ENGLISH = 0x409, LANGUAGE_BITS = 0x3FF };

/* The text is one run of characters, with these parts in this order. */
enum story { MAIN, FOOTNOTES, MARGINS, MACROS, COMMENTS, ENDNOTES, BOXES, MARGIN_BOXES, STORIES };

struct conversion {
    wvParseStruct parser;
    bool visible;
    struct buf data; /* the stream of pictures and form fields */
    struct buf out, runs, text;
    struct old_table table;
    PAP paragraph;
    CHP look;
    U16 high_surrogate, foreign_language;
    enum story story;
    bool story_noted;
    size_t open_fields, instructing; /* as in docx_fields.h */
    struct buf instruction;
    U32 *endnote_places, endnote_count;
    int notes_met[STORIES], endnotes_met;
};

static enum story story_at(const FIB *fib, U32 place)
{
    const int64_t lengths[] = { fib->ccpText, fib->ccpFtn, fib->ccpHdr, fib->ccpMcr,
                                fib->ccpAtn,  fib->ccpEdn, fib->ccpTxbx };
    int64_t end = 0;
    for (size_t i = 0; i < COUNT(lengths); i++) {
        end += lengths[i];
        if (place < end)
            return (enum story)i;
    }
    return MARGIN_BOXES;
}

static void put_look(struct conversion *all, int font)
{
    const CHP *look = &all->look;
    struct buf *out = &all->runs;
    buf_printf(out, "<rPr><sz val='%d'/>", look->hps);
    if (look->fVanish || look->fFldVanish)
        buf_puts(out, "<vanish/>");
    if (look->fStrike || look->fDStrike)
        buf_puts(out, "<strike/>");
    buf_printf(out, "<color val='%s'/>", old_colour(look->ico));
    if (look->fHighlight)
        buf_printf(out, "<highlight val='%s'/>", old_colour(look->icoHighlight));
    put_shading(out, look->shd);
    if (look->iss != 0)
        buf_printf(out, "<vertAlign val='%s'/>", look->iss == 1 ? "superscript" : "subscript");
    if (font >= 0 && font < all->parser.fonts.nostrings) {
        const FFN *about = &all->parser.fonts.ffn[font];
        buf_puts(out, "<rFonts ascii='");
        for (size_t i = 0; i < COUNT(about->xszFfn) && about->xszFfn[i] != 0; i++)
            if (about->xszFfn[i] == ' ' ||
                (about->xszFfn[i] < 128 && g_ascii_isalnum(about->xszFfn[i])))
                buf_putc(out, (char)about->xszFfn[i]);
        buf_puts(out, "'/>");
    }
    buf_puts(out, "</rPr>");
}

static void end_run_in(struct conversion *all, int font)
{
    if (all->text.len == 0)
        return;
    buf_puts(&all->runs, "<r>");
    put_look(all, font);
    buf_puts(&all->runs, "<t>");
    put_xml_text(&all->runs, buf_slice(&all->text));
    buf_puts(&all->runs, "</t></r>");
    buf_truncate(&all->text, 0);
}

static void end_run(struct conversion *all)
{
    end_run_in(all, all->look.ftcAscii);
}

static void end_paragraph(struct conversion *all)
{
    const PAP *paragraph = &all->paragraph;
    end_run(all);
    struct buf *out = &all->table.cell;
    if (!paragraph->fInTable) {
        table_end(&all->table, &all->out);
        out = &all->out;
    }
    buf_printf(out, "<p><pPr><pStyle val='%d'/>", paragraph->istd);
    buf_printf(out, "<numPr><ilvl val='%d'/><numId val='%d'/></numPr>", paragraph->ilvl,
               paragraph->ilfo);
    put_shading(out, paragraph->shd);
    if (all->look.fRMarkDel || all->look.fVanish)
        buf_puts(out, "<rPr><del/></rPr>");
    buf_puts(out, "</pPr>");
    if (all->story == COMMENTS && all->runs.len > 0)
        buf_printf(out, "<t>[Comment: </t>%s<t>]</t>", buf_text(&all->runs));
    else
        buf_append(out, buf_slice(&all->runs));
    buf_puts(out, "</p>\n");
    buf_truncate(&all->runs, 0);
}

/* libwv does not say which headers are in use, or which text boxes are hidden. */
static bool is_left_out(struct conversion *all, U16 character)
{
    enum story story = story_at(&all->parser.fib, all->parser.currentcp);
    if (story != all->story) {
        all->story = story;
        all->story_noted = false;
        all->open_fields = 0;
        all->instructing = 0;
    }
    if (story == MACROS)
        return true;
    if (!all->visible || story == MAIN || story == FOOTNOTES || story == ENDNOTES)
        return false;
    if (story != COMMENTS && character > ' ' && !all->story_noted) {
        table_end(&all->table, &all->out);
        buf_printf(&all->out, "<p><t>[Not read: %s]</t></p>",
                   story == MARGINS ? "headers and footers" : "text boxes");
        all->story_noted = true;
    }
    return true;
}

/* True if it is one of a field's three marks. */
static bool follow_field(struct conversion *all, U16 character)
{
    bool instructing_here = all->open_fields > 0 && all->instructing == all->open_fields;
    if (character == FIELD_START) {
        all->open_fields++;
        if (all->instructing == 0) {
            all->instructing = all->open_fields;
            buf_truncate(&all->instruction, 0);
        }
        return true;
    }
    if (character != FIELD_SEPARATOR && character != FIELD_END)
        return false;
    if (instructing_here)
        all->instructing = 0;
    if (character == FIELD_SEPARATOR || all->open_fields == 0)
        return true;
    all->open_fields--;
    bool unseen = all->look.fVanish || all->look.ico == WHITE;
    if (instructing_here && !all->look.fRMarkDel && !(unseen && all->visible)) {
        end_run(all);
        buf_puts(&all->runs, "<fldSimple instr=\"");
        put_xml_text(&all->runs, buf_slice(&all->instruction));
        buf_puts(&all->runs, "\"/>");
    }
    return true;
}

static void put_character(struct conversion *all, struct buf *text, U16 unit)
{
    if (unit >= 0xD800 && unit < 0xDC00)
        all->high_surrogate = unit;
    else if (unit >= 0xDC00 && unit < 0xE000 && all->high_surrogate != 0)
        utf8_put(text, 0x10000 + ((all->high_surrogate - 0xD800) << 10) + (unit - 0xDC00));
    else if (unit == LINE_END || unit == PAGE_END || unit == COLUMN_END)
        buf_putc(text, '\n');
    else if (unit == FIXED_HYPHEN)
        buf_putc(text, '-');
    else if (unit >= ' ' || unit == '\t')
        utf8_put(text, unit);
}

static bool names_a_code_page(U16 language)
{
    return language > NO_LANGUAGE && (language & LANGUAGE_BITS) != (ENGLISH & LANGUAGE_BITS);
}

/* Since Word 97, text of one byte to a letter is Western in any language. Before, the language
 * gave the code page, and people often left a foreign passage marked as English. */
static U16 language_of_bytes(struct conversion *all, U16 stated)
{
    if (wvQuerySupported(&all->parser.fib, NULL) == WORD8)
        return ENGLISH;
    if (names_a_code_page(stated))
        all->foreign_language = stated;
    else if (names_a_code_page(all->look.lid))
        all->foreign_language = all->look.lid;
    return all->foreign_language != 0 ? all->foreign_language : stated;
}

static int take_character(wvParseStruct *parser, U16 character, U8 is_one_byte, U16 language)
{
    struct conversion *all = parser->userData;
    if (is_left_out(all, character) || follow_field(all, character))
        return 0;
    language = language_of_bytes(all, language);
    if (is_one_byte && character > 127)
        character = wvHandleCodePage(character, language);
    if (character == CELL_END && all->paragraph.fTtp) {
        table_end_row(&all->table, &all->paragraph.ptap);
    } else if (character == CELL_END) {
        all->paragraph.fInTable = true;
        end_paragraph(all);
        table_end_cell(&all->table);
    } else if (character == PARAGRAPH_END) {
        end_paragraph(all);
    } else if (all->instructing > 0) {
        put_character(all, &all->instruction, character);
    } else if (!all->look.fRMarkDel) {
        put_character(all, &all->text, character);
    }
    return 0;
}

/* The same mark stands in the text and at the start of its note. */
static void put_note_mark(struct conversion *all)
{
    bool is_endnote = all->story == ENDNOTES;
    int *count = &all->notes_met[all->story];
    for (U32 i = 0; i < all->endnote_count && !is_endnote; i++) {
        is_endnote = all->endnote_places[i] == all->parser.currentcp;
        if (is_endnote)
            count = &all->endnotes_met;
    }
    *count += 1;
    if (!all->look.fRMarkDel)
        buf_printf(&all->runs, "<t>[%s%d]</t>", is_endnote ? "Endnote " : "", *count);
    if (all->story != MAIN)
        buf_puts(&all->runs, "<t> </t>");
}

static void put_pasted(struct conversion *all, U16 character)
{
    struct slice instruction = slice_trim(buf_slice(&all->instruction));
    bool in_object = slice_starts(instruction, "EMBED") || slice_starts(instruction, "CONTROL");
    if (character == DRAWING)
        buf_puts(&all->runs, "<t> [Not read: a drawing or a picture] </t>");
    else if (all->look.fOle2 || (all->open_fields > 0 && in_object))
        buf_puts(&all->runs, "<object/>");
    else
        put_picture(&all->runs, buf_slice(&all->data), (uint32_t)all->look.fcPic_fcObj_lTagObj);
}

static int take_special(wvParseStruct *parser, U16 character, CHP *look)
{
    struct conversion *all = parser->userData;
    if (character == PARAGRAPH_END || character == CELL_END)
        return take_character(parser, character, false, ENGLISH);
    if (is_left_out(all, character) || follow_field(all, character))
        return 0;
    end_run(all);
    if (character == NOTE_MARK)
        put_note_mark(all);
    if (look->fRMarkDel)
        return 0;
    if (character == PICTURE && look->fData) {
        /* Word marks this character as hidden, though it draws the field. */
        all->look.fFldVanish = false;
        put_form_field(&all->text, buf_slice(&all->data), (uint32_t)look->fcPic_fcObj_lTagObj);
        end_run_in(all, -1);
    } else if (all->instructing > 0) {
        return 0;
    } else if (character == PICTURE || character == DRAWING) {
        put_pasted(all, character);
    } else if (character == SYMBOL) {
        put_character(all, &all->text, look->xchSym);
        end_run_in(all, look->ftcSym);
    }
    return 0;
}

static int take_element(wvParseStruct *parser, wvTag tag, void *properties, int changed)
{
    (void)changed;
    struct conversion *all = parser->userData;
    if (tag == CHARPROPBEGIN) {
        end_run(all);
        all->look = *(CHP *)properties;
    } else if (tag == PARABEGIN) {
        if (slice_ends(buf_slice(&all->text), "\n")) /* the end of a section ends a paragraph too */
            end_paragraph(all);
        all->paragraph = *(PAP *)properties;
    }
    return 0;
}

static int take_document(wvParseStruct *parser, wvTag tag)
{
    struct conversion *all = parser->userData;
    if (tag == DOCBEGIN)
        put_numbering(&all->out, parser);
    return 0;
}

static int convert(struct conversion *all, struct slice file)
{
    wvParseStruct *parser = &all->parser;
    wvInit();
    GsfInput *input = gsf_input_memory_new((const guint8 *)file.ptr, (gsf_off_t)file.len, FALSE);
    int status = wvInitParser_gsf(parser, input);
    if (status > 0 && (status & LOCKED) != 0)
        return OLD_WORD_LOCKED;
    if (status != 0)
        return OLD_WORD_DAMAGED;
    compound_stream(file, "Data", &all->data);
    FRD *endnotes = NULL;
    wvGetFRD_PLCF(&endnotes, &all->endnote_places, &all->endnote_count,
                  (U32)parser->fib.fcPlcfendRef, parser->fib.lcbPlcfendRef, parser->tablefd);
    free(endnotes);
    parser->userData = all;
    wvSetCharHandler(parser, take_character);
    wvSetSpecialCharHandler(parser, take_special);
    wvSetElementHandler(parser, take_element);
    wvSetDocumentHandler(parser, take_document);
    buf_puts(&all->out, "<document>");
    for (int level = 1; level <= HEADINGS; level++) /* they are always the first styles */
        buf_printf(&all->out, "<style styleId='%d'><name val='heading %d'/></style>", level, level);
    wvText(parser);
    /* libwv stops without a word where a file is cut off. */
    if (parser->fib.ccpText == 0 || parser->currentcp + 1 < parser->fib.ccpText)
        return OLD_WORD_DAMAGED;
    if (all->text.len > 0 || all->runs.len > 0)
        end_paragraph(all);
    table_end(&all->table, &all->out);
    buf_puts(&all->out, "</document>");
    return 0;
}

int main(int argc, char **argv)
{
    static struct conversion all;
    static struct buf file;
    struct error err;
    all.visible = argc > 1 && strcmp(argv[1], "--visible") == 0;
    if (!fd_read_all(STDIN_FILENO, READING_INPUT_MAX, &file, &err))
        return OLD_WORD_DAMAGED;
    /* libwv prints some of its complaints to standard output. */
    int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    int status = convert(&all, buf_slice(&file));
    if (status == 0 && !fd_write_all(output, buf_slice(&all.out)))
        return OLD_WORD_DAMAGED;
    return status;
}
