/* Any bytes become composed characters of the alphabet, with the signs that Markdown needs. */
#include <ctype.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/normalize/marks.h"
#include "base/utf8.h"

enum { MARK_RUN_MAX = 16 };

enum {
    LATIN_ALPHA = 0x0251,
    DOUBLE_EXCLAMATION = 0x203C,
    EXCLAMATION_QUESTION = 0x2049,
    INFORMATION_SIGN = 0x2139,
    BLANK_BRAILLE = 0x2800,
    BOXED_LETTERS_FIRST = 0x1F150, /* white on black, in circles and squares */
    BOXED_LETTERS_LAST = 0x1F189,
};

/* End marks of other scripts come back in respell_words(), chosen by the letter before them. */
static const struct {
    const UChar *from;
    const char *to;
} signs[] = {
    { u"‘’‚‛′‵´ʹʼʽˈ❛❜՚׳", "'" },
    { u"“”„‟″‶«»‹›「」『』〝〞〟❝❞ʺ״", "\"" },
    { u"‐‑‒–−˗➖־", "-" },
    { u"—―⸺⸻﹘", "--" },
    { u"•◦▪▫‣⁃●○■□◆◇►▸▹▶➤➢❖⦁", "- " },
    { u"。｡।॥۔։", ". " },
    { u"、､،", ", " },
    { u"؛", "; " },
    { u"؟‽", "?" },
    { u"⁄∕⧸", "/" },
    { u"∶꞉ː", ":" },
    { u"∗⁎★⭐", "*" },
    { u"✕⨯✖", "×" },
    { u"➕", "+" },
    { u"➗", "÷" },
    { u"⋅∙‧", "·" },
    { u"∼〜", "~" },
    { u"⇒⟶⟹➔➜", "→" },
    { u"⩽≦", "≤" },
    { u"⩾≧", "≥" },
    { u"º˚", "°" },
    { u"٬", "'" }, /* unlike a comma, it can only part thousands */
    { u"٪", "%" },
    { u"【〔《〈⟨❨", "(" },
    { u"】〕》〉⟩❩", ")" },
    { u"│¦∣ǀ", "|" },
    /* Pictures that answer a question. Without them, yes and no would read the same. */
    { u"☐", "[ ] " },
    { u"☑☒", "[x] " },
    { u"✓✔✅🗸", " (yes) " },
    { u"✗✘❌❎🚫⛔", " (no) " },
    { u"👍", " (thumbs up) " },
    { u"👎", " (thumbs down) " },
};

struct cleaner {
    struct report *report;
    struct buf out;
    struct buf invisible; /* all such characters, which together may spell a message */
    bool typed;           /* all that can be seen is left as it is */
    bool raised;          /* the last character was a superscript */
    unsigned marks;       /* on the last letter */
};

static bool is_invisible(int32_t c)
{
    bool is_control_or_unassigned = (U_GET_GC_MASK(c) & U_GC_C_MASK) != 0;
    if (is_control_or_unassigned || c == BLANK_BRAILLE)
        return true;
    return u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT);
}

/* Unicode counts Ⓜ and ‼ as emoji, but they stand for letters and marks. ℹ is no "i". */
static bool is_picture(int32_t c)
{
    bool is_emoji = u_hasBinaryProperty(c, UCHAR_EXTENDED_PICTOGRAPHIC) ||
                    u_hasBinaryProperty(c, UCHAR_EMOJI_PRESENTATION);
    if (!is_emoji || c == DOUBLE_EXCLAMATION || c == EXCLAMATION_QUESTION)
        return false;
    return c == INFORMATION_SIGN || !u_hasBinaryProperty(c, UCHAR_ALPHABETIC);
}

/* A letter in a fancy font, or two that a PDF has joined, would slip past the scan. Such a letter
 * becomes the plain one that it shows. */
static bool stays_as_typed(int32_t c)
{
    enum { LIGATURES_FIRST = 0xFB00, LIGATURES_LAST = 0xFB06 };
    if (c >= LIGATURES_FIRST && c <= LIGATURES_LAST)
        return false;
    if (u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE) == U_DT_FONT)
        return false;
    return alphabet_glyph(c).look != LOOK_UNSEEN;
}

static const char *sign_for(int32_t c)
{
    for (size_t i = 0; i < COUNT(signs); i++)
        if (u_strchr32(signs[i].from, c) != NULL)
            return signs[i].to;
    return NULL;
}

/* Small capitals, boxed letters and the like have no decomposition, but their names tell: ɓ is
 * "LATIN SMALL LETTER B WITH HOOK". Gives 0 if there is no such letter. */
static char letter_by_name(int32_t c)
{
    UErrorCode status = U_ZERO_ERROR;
    char name[128] = "";
    bool is_boxed = c >= BOXED_LETTERS_FIRST && c <= BOXED_LETTERS_LAST;
    if (uscript_getScript(c, &status) == USCRIPT_LATIN || is_boxed)
        u_charName(c, U_UNICODE_CHAR_NAME, name, sizeof name - 1, &status);
    for (const char *space = strchr(name, ' '); space != NULL; space = strchr(space + 1, ' ')) {
        const char *word = space + 1;
        if (strcspn(word, " ") != 1)
            continue;
        if (strstr(name, "SMALL") != NULL)
            return (char)tolower((unsigned char)word[0]);
        return word[0];
    }
    if (c == LATIN_ALPHA)
        return 'a';
    return '\0';
}

static void put_character(struct cleaner *cleaner, int32_t c);

/* Plain NFKC would make 102 of 10², and 21/4 of 2¼. */
static bool put_decomposed(struct cleaner *cleaner, int32_t c)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar wide[EXPANSION_MAX];
    const UNormalizer2 *nfkc = unorm2_getNFKCInstance(&status);
    int32_t wide_len = unorm2_getRawDecomposition(nfkc, c, wide, EXPANSION_MAX, &status);
    if (wide_len <= 0 || U_FAILURE(status))
        return false;
    bool is_lone_accent = wide[0] == ' ' && wide_len > 1; /* ¨ is a space under two dots */
    if (is_lone_accent)
        return false;

    int type = u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE);
    bool raised = type == U_DT_SUPER && !u_isalpha(wide[0]);
    bool starts_line = cleaner->out.len == 0 || slice_ends(buf_slice(&cleaner->out), "\n");
    if (raised && !cleaner->raised)
        buf_putc(&cleaner->out, '^');
    else if (type == U_DT_FRACTION)
        buf_putc(&cleaner->out, ' ');

    char bytes[BYTES_PER_UCHAR * EXPANSION_MAX];
    int32_t len = 0;
    u_strToUTF8(bytes, sizeof bytes, &len, wide, wide_len, &status);
    for (struct slice rest = { bytes, (size_t)len }; rest.len > 0;)
        put_character(cleaner, utf8_next(&rest));
    /* At the start of a line, ① numbers a step. */
    if (type == U_DT_CIRCLE && u_isdigit(wide[0]) && starts_line)
        buf_puts(&cleaner->out, ". ");
    cleaner->raised = raised;
    return true;
}

/* For a character that is outside the alphabet. False if nothing can stand for it. */
static bool put_stand_in(struct cleaner *cleaner, int32_t c)
{
    if (u_isdigit(c)) {
        buf_putc(&cleaner->out, (char)('0' + u_charDigitValue(c)));
        return true;
    }
    if (!is_picture(c) && put_decomposed(cleaner, c))
        return true;
    char letter = letter_by_name(c);
    if (letter == '\0')
        return false;
    buf_putc(&cleaner->out, letter);
    return true;
}

static void replace_or_drop(struct cleaner *cleaner, int32_t c)
{
    if (put_stand_in(cleaner, c))
        report_character(cleaner->report, REMOVED(STYLED_CHARACTERS), c);
    else if (u_isalpha(c))
        report_character(cleaner->report, REMOVED(STRAY_MARKS), c);
    else
        report_character(cleaner->report, REMOVED(EMOJI_AND_SYMBOLS), c);
}

/* Whether a character that can be seen is written as it is. */
static bool stays(const struct cleaner *cleaner, int32_t c)
{
    if (cleaner->typed && stays_as_typed(c))
        return true;
    if (sign_for(c) != NULL)
        return false;
    return is_mark(c) || alphabet_glyph(c).kind != GLYPH_REFUSED;
}

/* False once a letter has too many, since ICU sorts marks in quadratic time. */
static bool count_mark(struct cleaner *cleaner)
{
    cleaner->marks++;
    return cleaner->marks <= MARK_RUN_MAX;
}

static void put_character(struct cleaner *cleaner, int32_t c)
{
    bool mark = is_mark(c);
    if (is_plain(c)) {
        buf_putc(&cleaner->out, (char)c);
    } else if (u_isUWhiteSpace(c)) {
        buf_putc(&cleaner->out, c == '\r' ? '\n' : ' ');
        report_character(cleaner->report, REMOVED(SPACING), c);
    } else if (is_invisible(c)) {
        utf8_put(&cleaner->invisible, c);
        if (is_joiner(c)) /* judged in keep_spellings(), by their neighbours */
            utf8_put(&cleaner->out, c);
        else
            report_character(cleaner->report, REMOVED(INVISIBLE_CHARACTERS), c);
        return;
    } else if (mark && !count_mark(cleaner)) {
        report_character(cleaner->report, REMOVED(STRAY_MARKS), c);
    } else if (stays(cleaner, c)) {
        utf8_put(&cleaner->out, c);
    } else if (sign_for(c) != NULL) {
        buf_puts(&cleaner->out, sign_for(c));
        report_character(cleaner->report, REMOVED(PUNCTUATION), c);
    } else {
        size_t before = cleaner->out.len;
        bool raised = u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE) == U_DT_SUPER;
        replace_or_drop(cleaner, c);
        bool dropped = cleaner->out.len == before;
        if (raised || dropped)
            return; /* 10²³ gets one ^, and a character that is gone ends no run of marks */
    }
    cleaner->raised = false;
    if (!mark)
        cleaner->marks = 0;
}

/* With its picture gone, "2 💊 500 mg" must not read as 2,500 mg. */
static void keep_numbers_apart(struct buf *out, struct slice rest)
{
    size_t end = out->len;
    if (slice_ends(buf_slice(out), " "))
        end--;
    if (slice_starts(rest, " "))
        rest = slice_skip(rest, 1);
    if (end == 0 || !isdigit((unsigned char)out->ptr[end - 1]))
        return;
    if (rest.len == 0 || !isdigit((unsigned char)rest.ptr[0]))
        return;
    buf_truncate(out, end);
    buf_puts(out, ", ");
}

/* An Arabic comma usually gets a space after it. That would make two numbers of 1،500. */
static bool parts_thousands(const struct cleaner *cleaner, int32_t c, struct slice rest)
{
    enum { ARABIC_COMMA = 0x060C, GROUP_DIGITS = 3 };
    if (c != ARABIC_COMMA || cleaner->typed || cleaner->out.len == 0)
        return false;
    if (!isdigit((unsigned char)cleaner->out.ptr[cleaner->out.len - 1]))
        return false;
    int digits = 0;
    while (digits <= GROUP_DIGITS && rest.len > 0 && u_isdigit(utf8_next(&rest)))
        digits++;
    return digits == GROUP_DIGITS;
}

static bool is_all_plain(struct slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!is_plain(text.ptr[i]))
            return false;
    return true;
}

static void put_characters(struct cleaner *cleaner, struct slice rest)
{
    bool dropped_picture = false;
    while (rest.len > 0) {
        copy_plain_start(&rest, &cleaner->out);
        int32_t c = utf8_next(&rest);
        if (c < 0)
            c = UTF8_REPLACEMENT;
        if (c == '\r' && slice_starts(rest, "\n"))
            continue;
        if (parts_thousands(cleaner, c, rest))
            c = ',';
        size_t before = cleaner->out.len;
        put_character(cleaner, c);
        if (cleaner->out.len > before)
            dropped_picture = false;
        else if (!is_invisible(c))
            dropped_picture = true;
        if (dropped_picture)
            keep_numbers_apart(&cleaner->out, rest);
    }
}

void clean_characters(struct pass *pass)
{
    if (is_all_plain(buf_slice(&pass->text)))
        return;
    struct cleaner cleaner = { .report = &pass->report, .typed = pass->typed };
    put_characters(&cleaner, buf_slice(&pass->text));
    if (!compose(&cleaner.out))
        pass->broken = true;
    buf_truncate(&pass->text, 0);
    keep_spellings(pass, buf_slice(&cleaner.out));
    report_invisible_message(&pass->report, buf_slice(&cleaner.invisible));
    buf_free(&cleaner.out);
    buf_free(&cleaner.invisible);
}
