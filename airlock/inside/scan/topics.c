/* Finds the words of sensitive topics, with one pattern for them all. */
#include <stdlib.h>

#include "airlock/inside/scan/rules.h"
#include "airlock/inside/scan/topic_words.h"
#include "base/utf8.h"
#include "schemas/never_send_list.h"

/* The pattern branches on a word's first letter, so that few words are tried. */
enum { BRANCHES = 'z' - 'a' + 1 };

/* Writes "é" as "[ée]": people leave accents out, and so does the view of spelled-out words. */
static void put_with_optional_accents(struct buf *pattern, struct slice word)
{
    int32_t previous = 0;
    while (word.len > 0) {
        int32_t letter = utf8_next(&word);
        int32_t plain = letter_folded(letter);
        bool has_accent = letter > 'z' && plain != 0 && plain != letter;
        if (has_accent && previous != '[') {
            buf_putc(pattern, '[');
            utf8_put(pattern, letter);
            utf8_put(pattern, plain);
            buf_putc(pattern, ']');
        } else {
            utf8_put(pattern, letter);
        }
        previous = letter;
    }
}

static void add_word(struct buf *branch, struct slice word, size_t topic)
{
    put_with_optional_accents(branch, word);
    buf_printf(branch, "(*:%zu)|", topic);
}

/* A word that starts with an accent goes to `accented`, whole. */
static void add_words(struct buf branches[static BRANCHES], struct buf *accented, const char *words,
                      size_t topic)
{
    struct slice rest = slice_of(words);
    struct slice word;
    while (slice_split(&rest, ',', &word)) {
        char first = word.ptr[0];
        if (first >= 'a' && first <= 'z')
            add_word(&branches[first - 'a'], slice_skip(word, 1), topic);
        else
            add_word(accented, word, topic);
    }
}

/* A match's mark is the place of its topic. */
static const char *any_topic(void)
{
    static struct buf pattern;
    if (pattern.len > 0)
        return pattern.ptr;
    struct buf branches[BRANCHES] = { 0 };
    struct buf accented = { 0 };
    for (size_t topic = 0; topic < TOPIC_COUNT; topic++)
        for (size_t language = 0; language < COUNT(topics[topic].words); language++)
            add_words(branches, &accented, topics[topic].words[language], topic);

    /* An "a" or "I" before a word that was spelled out has been joined to it. */
    buf_puts(&pattern, "(?<!\\w)[ai]??\\K(?:");
    for (size_t i = 0; i < BRANCHES; i++) {
        buf_printf(&pattern, "%c(?:%s(*FAIL))|", (char)('a' + i), buf_text(&branches[i]));
        buf_free(&branches[i]);
    }
    buf_printf(&pattern, "%s(*FAIL))\\b", buf_text(&accented));
    buf_free(&accented);
    return pattern.ptr;
}

struct places {
    struct span *at;
    size_t count;
};

/* The findings are listed topic by topic. */
void flag_topics(struct scan *scan, const struct view *view)
{
    struct places found[TOPIC_COUNT] = { 0 };
    struct view_search search = { .view = view, .pattern = any_topic() };
    while (view_next(&search)) {
        struct places *places = &found[strtoul(search.match.mark, NULL, 10)];
        places->at = arena_grow(scan->arena, places->at, places->count, sizeof(struct span));
        places->at[places->count] = view_origin(view, search.match.group[0]);
        places->count++;
    }
    for (size_t topic = 0; topic < TOPIC_COUNT; topic++)
        for (size_t i = 0; i < found[topic].count; i++)
            scan_flag(scan, PB__FINDING__KIND__SENSITIVE_TOPIC, found[topic].at[i],
                      topics[topic].name, view->disguise);
}
