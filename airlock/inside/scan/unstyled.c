/* Words get their US spelling, and contractions are spelled out. A figure is a stretch of numbers
 * with the months, units and small words around them. Whatever its style, it has the same digits
 * but for zeros. So it becomes those digits, each once, in rising order. */
#include "airlock/inside/scan/unstyled.h"

#include <string.h>

#include "airlock/inside/normalize/lexicon.h"
#include "airlock/inside/scan/window.h"

/* A word table. A value is a number; or * for a scale; or - for a word that only goes with one. */
static const char figure_words[] =
    "The words of figures\n"
    "zero 0\none 1\ntwo 2\nthree 3\nfour 4\nfive 5\nsix 6\nseven 7\neight 8\nnine 9\nten 10\n"
    "eleven 11\ntwelve 12\nthirteen 13\nfourteen 14\nfifteen 15\nsixteen 16\nseventeen 17\n"
    "eighteen 18\nnineteen 19\ntwenty 20\nthirty 30\nforty 40\nfifty 50\nsixty 60\nseventy 70\n"
    "eighty 80\nninety 90\n"
    "first 1\nsecond 2\nthird 3\nfourth 4\nfifth 5\nsixth 6\nseventh 7\neighth 8\nninth 9\n"
    "tenth 10\neleventh 11\ntwelfth 12\nthirteenth 13\nfourteenth 14\nfifteenth 15\n"
    "sixteenth 16\nseventeenth 17\neighteenth 18\nnineteenth 19\ntwentieth 20\nthirtieth 30\n"
    "hundred *\nthousand *\nmillion *\nbillion *\n"
    "k -\nm -\nbn -\nst -\nnd -\nrd -\nth -\ner -\nx -\na -\np -\nam -\npm -\n"
    "the -\nof -\nde -\nand -\nto -\nor -\nuntil -\ntill -\nthrough -\n"
    "dollar -\ndollars -\nus -\nusd -\neur -\neuro -\neuros -\ngbp -\nper -\ncent -\npercent -\n"
    "degree -\ndegrees -\nc -\nf -\ncelsius -\nfahrenheit -\nlb -\nlbs -\nug -\nμg -\nµg -\nmcg -\n"
    "年 -\n月 -\n日 -\n년 -\n월 -\n일 -\n";

/* The first whose ending fits is taken. A whole word's entry starts with ^. */
static const char *const contractions[][2] = {
    { "^won't", "willnot" },
    { "^can't", "cannot" },
    { "^shan't", "shallnot" },
    { "^let's", "letus" },
    { "^it's", "itis" },
    { "^that's", "thatis" },
    { "^there's", "thereis" },
    { "^here's", "hereis" },
    { "^what's", "whatis" },
    { "^who's", "whois" },
    { "^he's", "heis" },
    { "^she's", "sheis" },
    { "^where's", "whereis" },
    { "^how's", "howis" },
    { "n't", "not" },
    { "'re", "are" },
    { "'ve", "have" },
    { "'ll", "will" },
    { "'m", "am" },
    { "'d", "would" },
    { "^&", "and" },
};

enum { LEAST_GROWTH = 256 };

struct token {
    struct slice source;
    char small[LEXICON_WORD_MAX + 1]; /* with A to Z in lower case; empty if it is too long */
    bool is_number;
};

/* What may turn out to be a figure. Until it does, its words are written as any others. */
struct figure {
    bool open, has_number;
    size_t first_letter;
    uint32_t start, end;
    unsigned digits; /* a bit for each */
};

struct maker {
    struct unstyled *out;
    struct slice text;
    const struct word_table *lexicon;
    struct figure figure;
};

static void put(struct unstyled *out, struct unstyled_letter letter)
{
    if (out->count == out->room) {
        out->room = 2 * out->room + LEAST_GROWTH;
        out->at = xreallocarray(out->at, out->room, sizeof letter);
    }
    out->at[out->count++] = letter;
}

static void put_text(struct maker *maker, struct slice text, struct slice source, bool changed)
{
    uint32_t start = (uint32_t)(source.ptr - maker->text.ptr);
    struct unstyled_letter letter = { 0, start, start + (uint32_t)source.len, changed };
    while (text.len > 0) {
        letter.folded = letter_next(&text);
        if (letter.folded == 0)
            continue;
        put(maker->out, letter);
        letter.changed = false;
    }
}

/* How many bytes of an apostrophe `text` starts with. */
static size_t apostrophe_at(struct slice text)
{
    if (text.len > 0 && text.ptr[0] == '\'')
        return 1;
    if (text.len >= strlen("’") && memcmp(text.ptr, "’", strlen("’")) == 0)
        return strlen("’");
    return 0;
}

/* Takes the rest of a number, or of a word with its apostrophes, whose first letter was `first`. */
static void take_rest_of_token(struct slice *rest, int32_t first)
{
    while (rest->len > 0 && !letter_is_unspaced(first)) {
        struct slice ahead = *rest;
        size_t apostrophe = apostrophe_at(ahead);
        if (apostrophe > 0 && apostrophe < ahead.len)
            ahead = slice_skip(ahead, apostrophe);
        int32_t letter = letter_next(&ahead);
        if (letter == 0 || letter_is_unspaced(letter))
            return;
        if (letter_is_digit(letter) != letter_is_digit(first))
            return;
        *rest = ahead;
    }
}

static void fill_small(struct token *token)
{
    size_t len = 0;
    struct slice rest = token->source;
    while (rest.len > 0 && token->source.len <= LEXICON_WORD_MAX) {
        size_t taken = apostrophe_at(rest);
        char byte = '\'';
        if (taken == 0) {
            byte = rest.ptr[0];
            taken = 1;
        }
        if (byte >= 'A' && byte <= 'Z')
            byte = (char)(byte - 'A' + 'a');
        token->small[len++] = byte;
        rest = (struct slice){ rest.ptr + taken, rest.len - taken };
    }
    token->small[len] = '\0';
}

static bool take_token(struct slice *rest, struct token *token)
{
    while (rest->len > 0) {
        const char *start = rest->ptr;
        int32_t first = letter_next(rest);
        if (first == 0 && *start != '&')
            continue;
        if (first != 0)
            take_rest_of_token(rest, first);
        token->source = (struct slice){ start, (size_t)(rest->ptr - start) };
        token->is_number = letter_is_digit(first);
        fill_small(token);
        return true;
    }
    return false;
}

static unsigned digits_in(struct slice number)
{
    unsigned digits = 0;
    while (number.len > 0) {
        int32_t letter = letter_next(&number);
        if (letter >= '1' && letter <= '9')
            digits |= 1U << (letter - '0');
    }
    return digits;
}

static void close_figure(struct maker *maker)
{
    const struct figure *figure = &maker->figure;
    if (figure->has_number) {
        struct unstyled_letter letter = { 0, figure->start, figure->end, .changed = true };
        maker->out->count = figure->first_letter;
        for (int digit = 1; digit <= 9; digit++) {
            if (!(figure->digits & (1U << digit)))
                continue;
            letter.folded = '0' + digit;
            put(maker->out, letter);
            letter.changed = false;
        }
    }
    maker->figure = (struct figure){ 0 };
}

static void extend_figure(struct maker *maker, const struct token *token)
{
    struct figure *figure = &maker->figure;
    uint32_t start = (uint32_t)(token->source.ptr - maker->text.ptr);
    if (!figure->open)
        *figure =
            (struct figure){ .open = true, .first_letter = maker->out->count, .start = start };
    figure->end = start + (uint32_t)token->source.len;
}

static const char *figure_word(const char *word)
{
    static struct buf index;
    struct slice table = { figure_words, sizeof figure_words - 1 };
    if (index.len == 0)
        word_table_index(table, &index);
    if (word[0] == '&')
        word = "and";
    return word_table_find(&(struct word_table){ table, buf_slice(&index) }, slice_of(word));
}

/* False if the word is no part of a figure. */
static bool add_to_figure(struct maker *maker, const struct token *token, unsigned month)
{
    struct figure *figure = &maker->figure;
    const char *value = figure_word(token->small);
    if (value == NULL && month == 0)
        return false;
    extend_figure(maker, token);
    if (value == NULL) {
        figure->digits |= 1U << (month / 10); /* December is 12 */
        figure->digits |= 1U << (month % 10);
    } else if (value[0] != '-') {
        figure->has_number = true;
        figure->digits |= digits_in((struct slice){ value, strcspn(value, "\n") });
        if (value[0] == '*' && figure->digits == 0)
            figure->digits = digits_in(slice_of("1")); /* "a hundred" */
    }
    return true;
}

/* False if it is none. */
static bool put_contraction(struct maker *maker, const struct token *token)
{
    struct slice word = slice_of(token->small);
    if (strpbrk(word.ptr, "'&") == NULL)
        return false;
    for (size_t i = 0; i < COUNT(contractions); i++) {
        const char *ending = contractions[i][0];
        bool whole = ending[0] == '^';
        if (whole)
            ending++;
        if (!slice_ends(word, ending))
            continue;
        if (whole && word.len != strlen(ending))
            continue;
        word.len -= strlen(ending);
        put_text(maker, word, token->source, false);
        put_text(maker, slice_of(contractions[i][1]), token->source, true);
        return true;
    }
    return false;
}

static void add_word(struct maker *maker, const struct token *token)
{
    struct slice stem = { token->small, strcspn(token->small, "'") }; /* of "neighbour's" */
    struct word known = lexicon_find_small(maker->lexicon, stem);
    if (!add_to_figure(maker, token, known.flags >> WORD_MONTH_SHIFT))
        close_figure(maker);
    if (put_contraction(maker, token))
        return;
    if (known.flags & WORD_VARIANT) {
        put_text(maker, known.spelling, token->source, true);
        put_text(maker, slice_of(token->small + stem.len), token->source, false);
    } else {
        put_text(maker, token->source, token->source, false);
    }
}

void unstyled_make(struct unstyled *out, struct slice text, const struct word_table *lexicon)
{
    struct maker maker = { .out = out, .text = text, .lexicon = lexicon };
    struct token token;
    out->count = 0;
    while (take_token(&text, &token)) {
        if (token.is_number) {
            extend_figure(&maker, &token);
            maker.figure.has_number = true;
            maker.figure.digits |= digits_in(token.source);
        } else {
            add_word(&maker, &token);
        }
    }
    close_figure(&maker);
}
