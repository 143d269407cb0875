#include "agents/inside/reader/ocr.h"

#include <stdlib.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "base/utf8.h"

enum { LANGUAGES_MAX = 3, SURE_PERCENT = 70, PROSE_WORDS_PER_LINE = 8 };
enum { COLUMN_LINE = 4, COLUMN_WORD, COLUMN_CONFIDENCE = 10, COLUMN_TEXT };

struct attempt {
    struct buf text;
    size_t lines, words, sure_words, sure_letters;
};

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
    int status = child_run(&(struct child){ argv, STDIN_FILENO, MIB, 30 }, &list, NULL);
    struct slice rest = buf_slice(&list), name;
    if (status == 0 && slice_split(&rest, '\n', &name)) /* the first line is a heading */
        while (slice_split(&rest, '\n', &name))
            if (name.len > 0 && !word_in(name, "osd equ"))
                buf_printf(&joined, "%s%.*s", count++ > 0 ? "+" : "", (int)name.len, name.ptr);
    if (count > LANGUAGES_MAX) {
        buf_truncate(&joined, 0);
        buf_puts(&joined, "eng");
    }
    buf_free(&list);
    return buf_text(&joined);
}

bool ocr_installed(void)
{
    return languages()[0] != '\0';
}

static void add_word(struct attempt *attempt, struct slice line)
{
    struct slice columns[COLUMN_TEXT + 1];
    for (size_t i = 0; i < COUNT(columns); i++)
        if (!slice_split(&line, '\t', &columns[i]))
            return;
    struct slice word = slice_trim(columns[COLUMN_TEXT]);
    if (columns[0].ptr[0] != '5' || word.len == 0) /* other levels are blocks and lines */
        return;
    if (word_in(columns[COLUMN_WORD], "1")) {
        lines_break(&attempt->text, word_in(columns[COLUMN_LINE], "1") ? 2 : 1);
        attempt->lines++;
    }
    lines_flow(&attempt->text, slice_of(" "));
    buf_append(&attempt->text, word);
    attempt->words++;
    if (strtol(columns[COLUMN_CONFIDENCE].ptr, NULL, 10) >= SURE_PERCENT) {
        attempt->sure_words++;
        attempt->sure_letters += utf8_count(word);
    } else {
        buf_puts(&attempt->text, "(?)");
    }
}

static int recognize(int picture, const char *layout, struct attempt *attempt)
{
    const char *argv[] = { "tesseract", "stdin", "stdout", "-l", languages(),
                           "--psm",     layout,  "tsv",    NULL };
    struct buf table = { 0 };
    int status =
        child_run(&(struct child){ argv, picture, READING_TEXT_MAX, seconds_left() }, &table, NULL);
    for (struct slice rest = buf_slice(&table), line; slice_split(&rest, '\n', &line);)
        add_word(attempt, line);
    buf_free(&table);
    return status;
}

/* Layout analysis turns a page upright and follows columns, but it also parts a table's names from
 * their values. So what has short lines is read again row by row, and that wins unless worse. */
bool ocr_read(struct slice picture, struct result *result)
{
    if (!ocr_installed())
        return give_up(result, NEEDS_TESSERACT, "");
    struct attempt analysed = { 0 }, by_rows = { 0 }, *best = &analysed;
    int fd = child_input(picture);
    int status = recognize(fd, "1", &analysed);
    if (status == 0 && analysed.words < analysed.lines * PROSE_WORDS_PER_LINE &&
        recognize(fd, "6", &by_rows) == 0 && by_rows.sure_letters * 10 >= analysed.sure_letters * 9)
        best = &by_rows;
    close(fd);
    /* Leaves and brickwork give a few doubtful letters. */
    if (status == 0 && best->sure_letters >= 4 && best->sure_words * 4 >= best->words)
        buf_append(&result->text, buf_slice(&best->text));
    buf_free(&analysed.text);
    buf_free(&by_rows.text);
    if (status < 0)
        return give_up(result, TOO_LARGE, "reading it took too long");
    return status == 0 || give_up(result, DAMAGED, "the picture could not be opened");
}

bool read_image(const struct source *source, struct result *result)
{
    buf_puts(&result->text, OCR_NOTE);
    size_t before = result->text.len;
    return ocr_read(source->bytes, result) &&
           (result->text.len > before || give_up(result, HOLDS_NO_TEXT, "a picture"));
}
