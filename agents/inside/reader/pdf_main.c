/* The program that pdf.h describes. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/ocr.h"
#include "agents/inside/reader/pdf.h"
#include "agents/inside/reader/pdf_page.h"
#include "base/files.h"
#include "base/utf8.h"
#include "schemas/codec.h"

enum { VISIBLE_PAGES_MAX = 100 };

static int seconds_allowed;

int seconds_spent(void)
{
    return child_seconds_waited() + (int)(clock() / CLOCKS_PER_SEC);
}

int seconds_left(void)
{
    return seconds_allowed - seconds_spent();
}

/* From bytes, Poppler 22.12 crashes on a password that is wrong or not ASCII. From a stream, it
 * does not. */
static PopplerDocument *document_from(GBytes *bytes, const char *password, GError **failure)
{
    if (password == NULL)
        return poppler_document_new_from_bytes(bytes, NULL, failure);
    GInputStream *stream = g_memory_input_stream_new_from_bytes(bytes);
    goffset length = (goffset)g_bytes_get_size(bytes);
    PopplerDocument *document =
        poppler_document_new_from_stream(stream, length, password, NULL, failure);
    g_object_unref(stream);
    return document;
}

static bool open_document(struct pdf *pdf, struct slice input, struct result *result)
{
    struct slice passwords;
    slice_split(&input, '\0', &passwords);
    GBytes *bytes = g_bytes_new_static(input.ptr, input.len);
    struct slice password = slice_of("");
    do {
        GError *failure = NULL;
        char *text = NULL; /* the first try is without one */
        if (password.len > 0)
            text = g_strndup(password.ptr, password.len);
        pdf->document = document_from(bytes, text, &failure);
        g_free(text);
        if (pdf->document != NULL)
            return true;
        if (!g_error_matches(failure, POPPLER_ERROR, POPPLER_ERROR_ENCRYPTED))
            return give_up(result, DAMAGED, "the PDF could not be opened");
        g_error_free(failure);
    } while (slice_split(&passwords, '\n', &password));
    return give_up(result, NEEDS_A_PASSWORD, "");
}

/* Without its maps, poppler neither reads nor draws some Chinese, Japanese and Korean fonts, and
 * says so only in its log. */
static void hear_poppler(const char *domain, GLogLevelFlags level, const char *message, void *pdf)
{
    (void)domain;
    (void)level;
    if (strstr(message, "Missing language pack") != NULL)
        ((struct pdf *)pdf)->lacks_maps = true;
}

static bool write_pages(struct pdf *pdf, struct result *result)
{
    int count = poppler_document_get_n_pages(pdf->document);
    if (pdf->visible && count > VISIBLE_PAGES_MAX)
        return give_up(result, TOO_LARGE, "the limit for a draft is 100 pages");
    int opened = 0;
    for (int i = 0; i < count; i++) {
        struct buf text = { 0 };
        PopplerPage *page = poppler_document_get_page(pdf->document, i);
        if (page != NULL) {
            pdf_write_page(pdf, page, i + 1, &text);
            g_object_unref(page);
            if (pdf->lacks_maps)
                lines_note(&text, "Not read", slice_of("text that needs the package poppler-data"));
            pdf->lacks_maps = false;
            opened++;
        } else {
            buf_printf(&text, "[Page %d is damaged, and was not read.]", i + 1);
        }
        if (i > 0)
            buf_putc(&result->text, '\f');
        lines_tidy(&result->text, buf_slice(&text));
        buf_free(&text);
        if (result->text.len > READING_TEXT_MAX)
            return give_up(result, TOO_LARGE, "the limit is 24 MiB of text");
        if (pdf->visible && pdf->drawing_stopped)
            return give_up(result, TOO_LARGE, "a page could not be drawn");
    }
    if (opened == 0)
        return give_up(result, DAMAGED, "the PDF could not be opened");
    if (pdf->any_text || !pdf->any_unread)
        return true;
    if (!ocr_ready(result))
        return false;
    return give_up(result, DAMAGED, "its scanned pages could not be read");
}

static bool is_given(char **argv, const char *option)
{
    return g_strv_contains((const char *const *)argv, option);
}

int main(int argc, char **argv)
{
    struct stat about;
    if (argc < 2 || fstat(STDIN_FILENO, &about) != 0)
        return 2;
    struct slice input = { .len = (size_t)about.st_size };
    input.ptr = mmap(NULL, input.len, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    if (input.ptr == MAP_FAILED)
        return 1;
    seconds_allowed = (int)strtol(argv[1], NULL, 10);
    struct pdf pdf = { .visible = is_given(argv, PDF_VISIBLE),
                       .hurried = is_given(argv, PDF_HURRIED) };
    pdf.writer.for_draft = pdf.visible;
    g_log_set_handler("Poppler", G_LOG_LEVEL_MASK, hear_poppler, &pdf);
    ocr_begin_file(!is_given(argv, PDF_NO_OCR));

    struct result result = { .detail = "" };
    struct buf text = { 0 };
    Pb__Reading reading = PB__READING__INIT;
    if (open_document(&pdf, input, &result) && write_pages(&pdf, &result)) {
        utf8_repair(&text, buf_slice(&result.text));
        reading.text = buf_text(&text);
        if (pdf.writer.any_figures)
            reading.shape = PB__READING__SHAPE__PAGES_WITH_TABLES;
        if (ocr_was_put_off())
            reading.problem = PB__READING__PROBLEM__NOT_READ_YET;
    } else {
        reading.problem = result.problem;
        reading.detail = result.detail;
    }
    struct buf packed = { 0 };
    codec_encode(&reading, &packed);
    return fd_write_all(STDOUT_FILENO, buf_slice(&packed)) ? 0 : 1;
}
