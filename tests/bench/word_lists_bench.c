/* word_lists_bench TABLES LIST SENTENCE: normalizes every word of a list, and prints
 * each that came out as another word or as none. The last line says how many were tried.
 *
 * A word is tried alone, as a brief's keyword is; with a capital, after SENTENCE; and in capitals.
 */
#include <stdio.h>
#include <unicode/uchar.h>

#include "airlock/inside/normalize/normalize.h"
#include "base/files.h"
#include "base/utf8.h"

/* The letters and digits, in lower case. */
static void put_bare(struct slice text, struct buf *out)
{
    while (text.len > 0) {
        int32_t c = utf8_next(&text);
        if (u_isalnum(c))
            utf8_put(out, u_tolower(c));
    }
}

static void try_text(const char *tables, const char *sentence, struct slice word, size_t capitals)
{
    struct buf text = { 0 };
    buf_puts(&text, sentence);
    for (size_t i = 0; word.len > 0; i++) {
        int32_t c = utf8_next(&word);
        utf8_put(&text, i < capitals ? u_toupper(c) : c);
    }
    struct arena arena = { 0 };
    struct normalized normal = { .text = "(refused)" };
    struct error err;
    struct buf before = { 0 };
    struct buf after = { 0 };
    put_bare(buf_slice(&text), &before);
    if (normalize(buf_slice(&text), tables, &arena, &normal, &err))
        put_bare(slice_of(normal.text), &after);
    if (!slice_equal(buf_slice(&before), buf_slice(&after)))
        printf("%s\t%s\n", buf_text(&text), normal.text);
    buf_free(&text);
    buf_free(&before);
    buf_free(&after);
    arena_free(&arena);
}

int main(int argc, char **argv)
{
    struct buf list = { 0 };
    struct error err;
    if (argc != 4 || !file_read(argv[2], 32 * MIB, &list, &err)) {
        fputs("Usage: word_lists_bench TABLES LIST SENTENCE\n", stderr);
        return 2;
    }
    size_t tried = 0;
    struct slice word;
    for (struct slice rest = buf_slice(&list); slice_split(&rest, '\n', &word);) {
        try_text(argv[1], "", word, 0);
        try_text(argv[1], argv[3], word, 1);
        try_text(argv[1], "", word, word.len);
        tried++;
    }
    printf("%zu\n", tried);
    buf_free(&list);
    return 0;
}
