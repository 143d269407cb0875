/* The reader's side of pdf.h. */
#include "agents/inside/reader/pdf.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/ocr.h"
#include "agents/inside/reader/quick.h"
#include "base/files.h"
#include "schemas/codec.h"

/* It stops its own work this much before it would be killed, and reports what it has. */
enum { SECONDS_TO_REPORT = 5 };

static int input_for(const struct source *source)
{
    const char *passwords = source->hints.passwords != NULL ? source->hints.passwords : "";
    int fd = child_input((struct slice){ passwords, strlen(passwords) + 1 });
    /* The places in a PDF count from its header. */
    const char *header = memmem(source->bytes.ptr, source->bytes.len, "%PDF-", 5);
    size_t junk = header != NULL ? (size_t)(header - source->bytes.ptr) : 0;
    if (lseek(fd, 0, SEEK_END) < 0 || !fd_write_all(fd, slice_skip(source->bytes, junk)))
        out_of_memory();
    return fd;
}

static bool take_reading(const struct source *source, const Pb__Reading *reading,
                         struct result *result)
{
    buf_puts(&result->text, reading->text);
    result->shape = reading->shape;
    if (reading->problem == PB__READING__PROBLEM__NOT_READ_YET) {
        ocr_ready(result); /* notes that OCR was put off */
        return reading->text[0] != '\0';
    }
    if (reading->problem == PB__READING__PROBLEM__NEEDS_A_PASSWORD && source->depth == 0 &&
        source->hints.url == NULL)
        return give_up(result, NEEDS_A_PASSWORD, READING_LOCKED_PDF);
    if (reading->problem != PB__READING__PROBLEM__NO_PROBLEM)
        return set_problem(result, reading->problem, g_intern_string(reading->detail));
    return true;
}

bool read_pdf(const struct source *source, struct result *result)
{
    struct arena arena = { 0 };
    const char *argv[] = {
        reader_path("pdf-reader", &arena),
        arena_printf(&arena, "%d", seconds_left() - SECONDS_TO_REPORT),
        source->visible ? PDF_VISIBLE : "",
        ocr_is_allowed() ? "" : PDF_NO_OCR,
        source->hints.url != NULL ? PDF_HURRIED : "",
        NULL,
    };
    struct child child = { argv, input_for(source), READING_PACKED_MAX, seconds_left() };
    struct buf output = { 0 };
    struct error err;
    int status = child_run(&child, &output, NULL);
    close(child.input);
    const Pb__Reading *reading = NULL;
    if (status == 0)
        reading = codec_decode(&pb__reading__descriptor, buf_slice(&output), &arena, &err);
    bool ok;
    if (reading != NULL)
        ok = take_reading(source, reading, result);
    else if (status == CHILD_NOT_STARTED)
        ok = give_up(result, DAMAGED, READER_NOT_STARTED);
    else if (status < 0)
        ok = give_up(result, TOO_LARGE, "it has too many pages, or took too long");
    else
        ok = give_up(result, DAMAGED, "the PDF could not be opened");
    buf_free(&output);
    arena_free(&arena);
    return ok;
}
