#include "agents/inside/reader/pdf_fonts.h"

#include <string.h>

#include "base/utf8.h"

enum { LEADER_MIN = 6 }; /* dots in a row */

/* Ranges of Unicode. */
enum {
    ACCENTED_FIRST = 0xA1, /* the upper half of Latin-1, where wrongly mapped bytes land */
    LATIN1_LAST = 0xFF,
    SYMBOLS_FIRST = 0xF020, /* a symbol font's bytes, moved into the area for private use */
    SYMBOLS_LAST = 0xF0FF,
    LIGATURES_FIRST = 0xFB00, /* "ff", "fi" and the like, each as one character */
    LIGATURES_LAST = 0xFB06,
};

/* A font is surely garbled with this many letters, and this many in a word, if enough of them stand
 * for nothing. */
enum { SURE_LETTERS_MIN = 4, SURE_WORD_MIN = 2, MEANINGLESS_MIN = 3 };
static const double MEANINGLESS_SHARE = 1.0 / 14;
/* It takes more letters to suspect one by its spelling: too few vowels, or mostly odd signs. */
enum { FONT_LETTERS_MIN = 12, FONT_WORD_MIN = 3, LATIN_LETTERS_MIN = 24 };
static const double VOWELS_SHARE = 0.2;
static const double ODD_SHARE = 0.5;

/* In a PDF, "Wingdings 2" may be called "ABCDEF+Wingdings2-Regular". */
static const struct symbol_font *symbols_of(const char *name, struct arena *arena)
{
    const char *family = name;
    const char *plus = strchr(name, '+');
    if (plus != NULL)
        family = plus + 1;
    int len = (int)strcspn(family, "-,123");
    while (len > 0 && family[len - 1] == ' ')
        len--;
    const char *digit = strpbrk(family, "23");
    if (digit != NULL && g_str_has_prefix(family, "Wingdings"))
        return symbol_font_named(arena_printf(arena, "Wingdings %c", *digit));
    return symbol_font_named(arena_printf(arena, "%.*s", len, family));
}

struct font *font_named(struct fonts *fonts, const char *name, struct arena *arena)
{
    for (size_t i = 0; i < fonts->count; i++)
        if (strcmp(fonts->items[i].name, name) == 0 || i == FONTS_MAX - 1)
            return &fonts->items[i];
    struct font *font = &fonts->items[fonts->count];
    fonts->count++;
    font->name = arena_strdup(arena, name);
    font->symbols = symbols_of(name, arena);
    font->is_greek = font->symbols != NULL && strstr(name, "Symbol") != NULL;
    return font;
}

static bool is_meaningless(gunichar point)
{
    GUnicodeType type = g_unichar_type(point);
    return point == UTF8_REPLACEMENT || type == G_UNICODE_CONTROL ||
           type == G_UNICODE_PRIVATE_USE || type == G_UNICODE_UNASSIGNED;
}

void font_put_letter(struct buf *out, const struct letter *letter)
{
    gunichar point = letter->point;
    const struct symbol_font *symbols = letter->font->symbols;
    /* A PDF may have turned Symbol's bytes into characters already, but then never into these. */
    if (letter->font->is_greek && point <= LATIN1_LAST && !g_ascii_isalpha((char)point))
        symbols = NULL;
    bool is_symbol = symbols != NULL && point >= SYMBOLS_FIRST && point <= SYMBOLS_LAST;
    if (is_meaningless(point) && !is_symbol)
        point = UTF8_REPLACEMENT;
    if (point == U'μ' && letter->font->is_greek)
        point = U'µ'; /* the sign for micro, in place of the Greek letter */
    if (point == U'❏' || point == U'❐' || point == U'❑' || point == U'❒' || point == U'◻')
        point = U'☐';
    char bytes[8] = "";
    g_unichar_to_utf8(point, bytes);
    if (point >= LIGATURES_FIRST && point <= LIGATURES_LAST) {
        char *apart = g_utf8_normalize(bytes, -1, G_NORMALIZE_NFKC);
        symbols_put(out, symbols, slice_of(apart));
        g_free(apart);
    } else {
        symbols_put(out, symbols, slice_of(bytes));
    }
}

bool letters_are_leader(const struct letter *letters, size_t count)
{
    gunichar dot = letters[count - 1].point;
    for (size_t i = 1; i < count; i++)
        if (letters[i].point != dot)
            return false;
    return count >= LEADER_MIN && (dot == '.' || is_meaningless(dot));
}

void font_weigh_word(const struct letter *letters, size_t count)
{
    struct font *font = letters[0].font;
    bool odd = false;
    if (letters_are_leader(letters, count))
        return;
    for (size_t i = 0; i < count; i++) {
        gunichar point = letters[i].point;
        font->letters++;
        if (is_meaningless(point))
            font->meaningless++;
        if (point >= ACCENTED_FIRST && point <= LATIN1_LAST)
            font->accented++;
        if (point > ASCII_LAST || point == 0)
            continue;
        if (g_ascii_isalpha((char)point))
            font->latin++;
        if (strchr("aeiouyAEIOUY", (int)point) != NULL)
            font->vowels++;
        /* Such a sign may end a word, or be repeated to draw a line. */
        bool goes_on = i + 1 < count && letters[i + 1].point != point;
        if (goes_on && strchr("!#%&<=>@\\^`{|}~", (int)point) != NULL)
            odd = true;
    }
    font->words++;
    if (odd)
        font->odd++;
}

bool font_is_surely_garbled(const struct font *font)
{
    if (font->symbols != NULL || font->letters < SURE_WORD_MIN * font->words ||
        font->letters < SURE_LETTERS_MIN)
        return false; /* bullets, or the signs of a formula */
    return font->meaningless >= MEANINGLESS_MIN &&
           share(font->meaningless, font->letters) >= MEANINGLESS_SHARE;
}

bool font_may_be_garbled(const struct font *font)
{
    if (font_is_surely_garbled(font))
        return true;
    if (font->symbols != NULL || font->letters < FONT_LETTERS_MIN ||
        font->letters < FONT_WORD_MIN * font->words)
        return false;
    if (font->latin >= LATIN_LETTERS_MIN && share(font->vowels, font->latin) < VOWELS_SHARE)
        return true;
    return share(font->odd, font->words) > ODD_SHARE ||
           share(font->accented, font->letters) > ODD_SHARE;
}
