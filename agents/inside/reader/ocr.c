#include "agents/inside/reader/ocr.h"

#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/glance.h"
#include "agents/inside/reader/ocr_words.h"
#include "agents/inside/reader/quick.h"
#include "base/process.h"

enum { LANGUAGES_MAX = 3, PROSE_WORDS_PER_LINE = 8, GLANCE_SECONDS = 15 };

/* "deu+eng": those installed, since a household installs the ones that it needs. Each costs time,
 * so past a few only English is used. Empty if there is no tesseract. */
static const char *languages(void)
{
    static struct buf joined;
    static bool asked;
    if (asked)
        return buf_text(&joined);
    asked = true;
    struct buf list = { 0 };
    size_t count = 0;
    const char *argv[] = { "tesseract", "--list-langs", NULL };
    int nothing = child_input(slice_of(""));
    int status = child_run(&(struct child){ argv, nothing, MIB, 30 }, &list, NULL);
    close(nothing);
    struct slice rest = buf_slice(&list), name;
    if (status == 0 && slice_split(&rest, '\n', &name)) { /* the first line is a heading */
        while (slice_split(&rest, '\n', &name)) {
            if (name.len == 0 || word_in(name, "osd equ"))
                continue;
            if (count > 0)
                buf_putc(&joined, '+');
            buf_append(&joined, name);
            count++;
        }
    }
    if (count > LANGUAGES_MAX) {
        buf_truncate(&joined, 0);
        buf_puts(&joined, "eng");
    }
    buf_free(&list);
    return buf_text(&joined);
}

static struct {
    bool forbidden, put_off;
} this_file;

void ocr_begin_file(bool allowed)
{
    this_file.forbidden = !allowed;
    this_file.put_off = false;
}

bool ocr_was_put_off(void)
{
    return this_file.put_off;
}

bool ocr_ready(struct result *result)
{
    struct arena arena = { 0 };
    bool installed = program_find("tesseract", &arena) != NULL;
    arena_free(&arena);
    if (installed && this_file.forbidden) {
        this_file.put_off = true;
        return give_up(result, NOT_READ_YET, "");
    }
    if (!installed || languages()[0] == '\0')
        return give_up(result, NEEDS_TESSERACT, "");
    return true;
}

static int recognize(int picture, const char *layout, struct words *words)
{
    const char *argv[] = { "tesseract", "stdin", "stdout", "-l", languages(),
                           "--psm",     layout,  "tsv",    NULL };
    struct buf table = { 0 };
    int status =
        child_run(&(struct child){ argv, picture, READING_TEXT_MAX, seconds_left() }, &table, NULL);
    for (struct slice rest = buf_slice(&table), line; slice_split(&rest, '\n', &line);)
        words_add(words, line);
    buf_free(&table);
    return status;
}

/* Layout analysis turns a page upright and follows columns, but it parts a table's names from their
 * values and may miss a lone figure. So what has short lines is read again row by row; where that
 * fails, as on a photo held sideways, the rows are put together from where the words lie. */
bool ocr_read(struct slice picture, struct result *result)
{
    if (!ocr_ready(result))
        return false;
    struct words analysed = { 0 }, by_rows = { 0 }, *best = &analysed;
    int fd = child_input(picture);
    int status = recognize(fd, "1", &analysed);
    bool table = analysed.count < analysed.line_count * PROSE_WORDS_PER_LINE;
    if (status == 0 && table && recognize(fd, "6", &by_rows) == 0 &&
        by_rows.sure_letters * 10 >= analysed.sure_letters * 9)
        best = &by_rows;
    else if (table)
        words_join_rows(&analysed);
    close(fd);
    /* Leaves and brickwork give a few doubtful letters. */
    if (status == 0 && best->sure_letters >= 4 && best->sure * 4 >= best->count)
        words_write(best, &result->text);
    words_free(&analysed);
    words_free(&by_rows);
    if (status < 0)
        return give_up(result, TOO_LARGE, "reading it took too long");
    return status == 0 || give_up(result, DAMAGED, "the picture could not be opened");
}

static bool surely_has_no_writing(struct slice picture)
{
    struct arena arena = { 0 };
    struct buf output = { 0 };
    const char *argv[] = { reader_path("glance", &arena), NULL };
    struct child glance = { argv, child_input(picture), KIB, GLANCE_SECONDS };
    int status = child_run(&glance, &output, NULL);
    close(glance.input);
    buf_free(&output);
    arena_free(&arena);
    return status == GLANCE_NO_WRITING;
}

bool read_image(const struct source *source, struct result *result)
{
    if (!ocr_ready(result))
        return false;
    if (surely_has_no_writing(source->bytes))
        return give_up(result, HOLDS_NO_TEXT, "a picture");
    buf_puts(&result->text, OCR_NOTE);
    size_t before = result->text.len;
    if (!ocr_read(source->bytes, result))
        return false;
    return result->text.len > before || give_up(result, HOLDS_NO_TEXT, "a picture");
}
