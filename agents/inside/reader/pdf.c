/* PDF, through poppler's programs. Pages with no text of their own go to OCR. */
#include "agents/inside/reader/pdf.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/ocr.h"

enum { VISIBLE_PAGES_MAX = 100, STAMP_MAX = 120, SCAN_PIXELS_MIN = 150000, PROSE_WORDS = 5 };

struct pdf {
    int fd;
    bool visible;
    struct buf in_order, pictures; /* fetched when first needed */
    struct slice in_order_rest;
    int in_order_page;
    bool any_text, any_unread;
};

bool pdf_run(int pdf, const char *command, int page, struct buf *output, struct result *result)
{
    int name = (int)strcspn(command, " ");
    char *line =
        page ? g_strdup_printf("%.*s -f %d -l %d%s", name, command, page, page, command + name)
             : g_strdup(command);
    char **argv = g_strsplit(line, " ", -1);
    struct child child = { (const char *const *)argv, pdf, 4 * READING_TEXT_MAX, seconds_left() };
    struct buf complaints = { 0 };
    int status = child_run(&child, output, &complaints);
    bool locked = strstr(buf_text(&complaints), "Incorrect password") != NULL;
    buf_free(&complaints);
    g_strfreev(argv);
    g_free(line);
    if (status == CHILD_NOT_STARTED)
        return give_up(result, UNKNOWN_KIND, "PDF takes the package poppler-utils");
    if (status < 0)
        return give_up(result, TOO_LARGE, "it has too many pages, or took too long");
    if (status != 0 && locked)
        return give_up(result, NEEDS_A_PASSWORD, "");
    return status == 0 || give_up(result, DAMAGED, "the PDF could not be opened");
}

/* Takes the words before the next wide gap off a line, and counts them. */
static size_t take_stretch(struct slice *line, struct slice *stretch)
{
    *line = slice_trim(*line);
    const char *gap = line->len > 0 ? memmem(line->ptr, line->len, "   ", 3) : NULL;
    *stretch = (struct slice){ line->ptr, gap ? (size_t)(gap - line->ptr) : line->len };
    *line = slice_skip(*line, stretch->len);
    size_t words = stretch->len > 0;
    for (size_t i = 1; i < stretch->len; i++)
        words += stretch->ptr[i] == ' ' && stretch->ptr[i - 1] != ' ';
    return words;
}

/* Keeps a table's rows together, with two spaces for a gap. False if the gaps are really between
 * columns of prose, which must not be read across. */
static bool write_rows(struct buf *out, struct slice page, bool for_draft)
{
    size_t lines = 0, side_by_side = 0;
    for (struct slice line, stretch; slice_split(&page, '\n', &line);) {
        size_t stretches = 0, long_ones = 0;
        line = slice_trim(line);
        /* The normalizer joins lines, so there a row stands as a paragraph. */
        bool apart = for_draft && memmem(line.ptr, line.len, "   ", 3) != NULL;
        lines_break(out, apart ? 2 : 1);
        for (;;) {
            size_t words = take_stretch(&line, &stretch);
            if (words == 0)
                break;
            if (stretches > 0)
                buf_puts(out, "  ");
            stretches++;
            lines_flow(out, stretch);
            long_ones += words >= PROSE_WORDS;
        }
        lines_break(out, stretches > 0 && !apart ? 1 : 2);
        lines += stretches > 0;
        side_by_side += long_ones >= 2;
    }
    return side_by_side < 4 || side_by_side * 3 < lines;
}

static bool write_in_order(struct pdf *pdf, int page, struct buf *out, struct result *result)
{
    if (pdf->in_order_page == 0) {
        if (!pdf_run(pdf->fd, "pdftotext -cropbox -enc UTF-8 - -", 0, &pdf->in_order, result))
            return false;
        pdf->in_order_rest = buf_slice(&pdf->in_order);
    }
    struct slice text = { "", 0 };
    while (pdf->in_order_page < page && slice_split(&pdf->in_order_rest, '\f', &text))
        pdf->in_order_page++;
    buf_truncate(out, 0);
    write_rows(out, text, false);
    return true;
}

static bool has_large_picture(struct pdf *pdf, int page)
{
    if (pdf->pictures.len == 0 &&
        !pdf_run(pdf->fd, "pdfimages -list -", 0, &pdf->pictures, &(struct result){ 0 }))
        buf_putc(&pdf->pictures, '\n');
    char start[16];
    g_snprintf(start, sizeof start, "\n%4d ", page);
    double pixels = 0; /* some scanners save a page in strips */
    const char *listing = buf_text(&pdf->pictures);
    for (const char *at = strstr(listing, start); at != NULL; at = strstr(at, start)) {
        char *end; /* the columns are: page, number, type, width, height */
        at += strlen(start);
        at += strspn(at, " 0123456789");
        double width = g_ascii_strtod(at + strcspn(at, " "), &end);
        pixels += width * g_ascii_strtod(end, NULL);
    }
    return pixels >= SCAN_PIXELS_MIN;
}

static const char *why_unread(const struct result *scan)
{
    if (scan->problem == PB__READING__PROBLEM__NEEDS_TESSERACT)
        return "tesseract is not installed";
    if (scan->problem == PB__READING__PROBLEM__NOT_READ_YET)
        return "its turn has not come yet";
    return scan->detail;
}

/* A scan may carry a stamp of real text, such as the scanner's name, and a page with no text may
 * have its letters drawn as shapes. One that cannot be read says so in its place. */
static void read_if_scanned(struct pdf *pdf, int page, struct buf *text)
{
    bool picture = text->len <= STAMP_MAX && has_large_picture(pdf, page);
    if (!picture && text->len > 0)
        return;
    struct result scan = { 0 };
    bool ready = ocr_ready(&scan);
    if (!ready && !picture)
        return; /* most likely a blank page */
    struct buf image = { 0 };
    bool ok = ready &&
              pdf_run(pdf->fd, "pdftoppm -cropbox -gray -scale-to 3000 -", page, &image, &scan) &&
              ocr_read(buf_slice(&image), &scan);
    if (ok && scan.text.len > text->len) {
        buf_truncate(text, 0);
        buf_printf(text, "%s%s", pdf->visible ? "" : OCR_NOTE, buf_text(&scan.text));
        pdf->any_text = true;
    } else if (!ok) {
        buf_printf(text, "[Page %d is a scan, and was not read: %s.]", page, why_unread(&scan));
        pdf->any_unread = true;
    }
    buf_free(&image);
    buf_free(&scan.text);
}

static bool write_page(struct pdf *pdf, int page, struct slice laid_out, struct result *result)
{
    if (pdf->visible && page > VISIBLE_PAGES_MAX)
        return give_up(result, TOO_LARGE, "the limit for a draft is 100 pages");
    struct buf text = { 0 };
    bool ok =
        (write_rows(&text, laid_out, pdf->visible) || write_in_order(pdf, page, &text, result)) &&
        (!pdf->visible || text.len == 0 || pdf_keep_visible(pdf->fd, page, &text, result));
    pdf->any_text |= text.len > 0;
    if (ok)
        read_if_scanned(pdf, page, &text);
    buf_puts(&result->text, page > 1 ? "\f" : "");
    lines_tidy(&result->text, buf_slice(&text));
    buf_free(&text);
    return ok && result_fits(result);
}

bool read_pdf(const struct source *source, struct result *result)
{
    struct pdf pdf = { .fd = child_input(source->bytes), .visible = source->visible };
    struct buf all = { 0 };
    bool ok = pdf_run(pdf.fd, "pdftotext -layout -cropbox -enc UTF-8 - -", 0, &all, result);
    struct slice rest = buf_slice(&all), text;
    for (int page = 1; ok && rest.len > 0 && slice_split(&rest, '\f', &text); page++)
        ok = write_page(&pdf, page, text, result);
    close(pdf.fd);
    buf_free(&all);
    buf_free(&pdf.in_order);
    buf_free(&pdf.pictures);
    if (!ok || pdf.any_text || !pdf.any_unread)
        return ok;
    if (!ocr_ready(result))
        return false;
    return give_up(result, DAMAGED, "its scanned pages could not be read");
}
