/* Any bytes become composed characters of the alphabet, with the signs that Markdown needs. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/normalize/pass.h"
#include "base/utf8.h"

enum { ZWNJ = 0x200C, ZWJ = 0x200D, VIRAMA = 9, EXPANSION_MAX = 20, MARK_RUN_MAX = 16 };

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
    struct buf out, invisible;
    bool typed;  /* all that can be seen is left as it is */
    bool raised; /* the last character was a superscript */
    unsigned marks;
};

static bool is_plain(int32_t c)
{
    return (c >= ' ' && c < 0x7F) || c == '\n' || c == '\t';
}

/* Copies the plain characters that `rest` starts with, but for the last. Only that one bears on
 * what follows, so it is left to take the slow way. */
static void pass_plain(struct slice *rest, struct buf *out)
{
    size_t count = 0;
    while (count < rest->len && is_plain(rest->ptr[count]))
        count++;
    if (count > 1) {
        buf_append(out, (struct slice){ rest->ptr, count - 1 });
        *rest = slice_skip(*rest, count - 1);
    }
}

static bool is_invisible(int32_t c)
{
    return (U_GET_GC_MASK(c) & U_GC_C_MASK) || c == 0x2800 /* blank Braille */ ||
           u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT);
}

static bool is_emoji(int32_t c)
{
    return u_hasBinaryProperty(c, UCHAR_EXTENDED_PICTOGRAPHIC) ||
           u_hasBinaryProperty(c, UCHAR_EMOJI_PRESENTATION);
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

/* Small capitals, boxed letters and the like have no decomposition, but their names tell. */
static char letter_by_name(int32_t c)
{
    UErrorCode status = U_ZERO_ERROR;
    char name[128] = "";
    if (uscript_getScript(c, &status) == USCRIPT_LATIN || (c >= 0x1F150 && c <= 0x1F189))
        u_charName(c, U_UNICODE_CHAR_NAME, name, sizeof name - 1, &status);
    for (const char *at = strchr(name, ' '); at != NULL; at = strchr(at + 1, ' '))
        if (at[1] != '\0' && (at[2] == ' ' || at[2] == '\0'))
            return (char)(strstr(name, "SMALL") ? at[1] - 'A' + 'a' : at[1]);
    return c == 0x0251 ? 'a' : '\0'; /* Latin alpha */
}

static void put_character(struct cleaner *cleaner, int32_t c);

/* Plain NFKC would make 102 of 10², and 21/4 of 2¼. */
static bool put_decomposed(struct cleaner *cleaner, int32_t c)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar wide[EXPANSION_MAX];
    char bytes[3 * EXPANSION_MAX];
    int32_t len = unorm2_getRawDecomposition(unorm2_getNFKCInstance(&status), c, wide,
                                             EXPANSION_MAX, &status);
    if (len <= 0 || U_FAILURE(status) || (wide[0] == ' ' && len > 1))
        return false;
    int type = u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE);
    bool raised = type == U_DT_SUPER && !u_isalpha(wide[0]);
    bool starts_line = cleaner->out.len == 0 || slice_ends(buf_slice(&cleaner->out), "\n");
    buf_puts(&cleaner->out, raised && !cleaner->raised ? "^" : type == U_DT_FRACTION ? " " : "");
    u_strToUTF8(bytes, sizeof bytes, &len, wide, len, &status);
    for (struct slice rest = { bytes, (size_t)len }; rest.len > 0;)
        put_character(cleaner, utf8_next(&rest));
    if (type == U_DT_CIRCLE && u_isdigit(wide[0]) && starts_line)
        buf_puts(&cleaner->out, ". ");
    cleaner->raised = raised;
    return true;
}

/* For a character that is outside the alphabet. */
static void put_stand_in(struct cleaner *cleaner, int32_t c)
{
    Pb__Removal__Kind kind = REMOVED(STYLED_CHARACTERS);
    bool letter_like = u_hasBinaryProperty(c, UCHAR_ALPHABETIC) || c == 0x203C || c == 0x2049;
    char letter = letter_by_name(c);
    if (u_isdigit(c))
        buf_putc(&cleaner->out, (char)('0' + u_charDigitValue(c)));
    else if ((is_emoji(c) && (!letter_like || c == 0x2139)) || !put_decomposed(cleaner, c)) {
        if (letter != '\0')
            buf_putc(&cleaner->out, letter);
        else
            kind = u_isalpha(c) ? REMOVED(STRAY_MARKS) : REMOVED(EMOJI_AND_SYMBOLS);
    }
    report_character(cleaner->report, kind, c);
}

/* False once a letter has too many, since ICU sorts marks in quadratic time. */
static bool count_mark(struct cleaner *cleaner)
{
    cleaner->marks++;
    return cleaner->marks <= MARK_RUN_MAX;
}

static void put_character(struct cleaner *cleaner, int32_t c)
{
    bool mark = U_GET_GC_MASK(c) & U_GC_M_MASK;
    if (is_plain(c)) {
        buf_putc(&cleaner->out, (char)c);
    } else if (u_isUWhiteSpace(c)) {
        buf_putc(&cleaner->out, c == '\r' ? '\n' : ' ');
        report_character(cleaner->report, REMOVED(SPACING), c);
    } else if (is_invisible(c)) {
        utf8_put(&cleaner->invisible, c);
        if (c == ZWNJ || c == ZWJ) /* judged in keep_spellings(), by their neighbours */
            utf8_put(&cleaner->out, c);
        else
            report_character(cleaner->report, REMOVED(INVISIBLE_CHARACTERS), c);
        return;
    } else if (mark && !count_mark(cleaner)) {
        report_character(cleaner->report, REMOVED(STRAY_MARKS), c);
    } else if (cleaner->typed && stays_as_typed(c)) {
        utf8_put(&cleaner->out, c);
    } else if (sign_for(c) != NULL) {
        buf_puts(&cleaner->out, sign_for(c));
        report_character(cleaner->report, REMOVED(PUNCTUATION), c);
    } else if (mark || alphabet_glyph(c).kind != GLYPH_REFUSED) {
        utf8_put(&cleaner->out, c);
    } else {
        size_t before = cleaner->out.len;
        bool raised = u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE) == U_DT_SUPER;
        put_stand_in(cleaner, c);
        if (raised || cleaner->out.len == before)
            return;
    }
    cleaner->raised = false;
    cleaner->marks = mark ? cleaner->marks : 0;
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

static bool compose(struct buf *text)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t room = 2 * (int32_t)text->len + 1, len;
    UChar *wide = xcalloc((size_t)room, 2 * sizeof *wide), *composed = wide + room;
    u_strFromUTF8(wide, room, &len, buf_text(text), (int32_t)text->len, &status);
    len = unorm2_normalize(unorm2_getNFCInstance(&status), wide, len, composed, room, &status);
    buf_truncate(text, 0);
    u_strToUTF8(buf_reserve(text, 3 * (size_t)len), 3 * len, &len, composed, len, &status);
    buf_commit(text, U_SUCCESS(status) ? (size_t)len : 0);
    free(wide);
    return U_SUCCESS(status);
}

/* A joiner stays only where it changes the shape of a word. */
static bool joiner_needed(const struct spelling *word, int32_t joiner, struct slice rest)
{
    int32_t next = rest.len > 0 ? utf8_next(&rest) : ' ';
    bool inside = alphabet_glyph(next).script == word->script;
    if (word->script == SCRIPT_ARABIC)
        return joiner == ZWNJ && inside && u_isalpha(next) &&
               (word->marks > 0 ||
                u_getIntPropertyValue(word->last, UCHAR_JOINING_TYPE) == U_JT_DUAL_JOINING);
    if (u_getCombiningClass(word->last) == VIRAMA)
        return inside || (word->script == USCRIPT_MALAYALAM && joiner == ZWJ);
    return inside && joiner == ZWJ && u_getCombiningClass(next) == VIRAMA;
}

/* Composing can make a letter that no language has. Its first part stands in for it. */
static int32_t base_letter(int32_t c)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar parts[EXPANSION_MAX];
    const UNormalizer2 *nfd = unorm2_getNFDInstance(&status);
    return unorm2_getDecomposition(nfd, c, parts, EXPANSION_MAX, &status) > 0 ? parts[0] : c;
}

static bool is_joiner(int32_t c)
{
    return c == ZWNJ || c == ZWJ;
}

static bool is_mark(int32_t c)
{
    return (U_GET_GC_MASK(c) & U_GC_M_MASK) != 0;
}

/* Whether `c` may come next, with `rest` after it. If so, it is taken into `word`. */
static bool spell_on(const struct pass *pass, struct spelling *word, int32_t c, struct slice rest)
{
    if (is_joiner(c) && !joiner_needed(word, c, rest))
        return false;
    if (pass->typed)
        return alphabet_accept_typed(word, c);
    return alphabet_accept(word, c);
}

static void keep_spellings(struct pass *pass, struct slice rest)
{
    struct spelling word = { 0 };
    while (rest.len > 0) {
        pass_plain(&rest, &pass->text);
        int32_t c = utf8_next(&rest);
        if (spell_on(pass, &word, c, rest)) {
            utf8_put(&pass->text, c);
        } else if (is_plain(c)) {
            word = (struct spelling){ 0 };
            buf_putc(&pass->text, (char)c);
        } else if (is_joiner(c)) {
            report_character(&pass->report, REMOVED(INVISIBLE_CHARACTERS), c);
        } else {
            report_character(&pass->report, REMOVED(STRAY_MARKS), c);
            if (!is_mark(c) && alphabet_accept(&word, base_letter(c)))
                utf8_put(&pass->text, word.last);
        }
    }
}

void clean_characters(struct pass *pass)
{
    struct slice rest = buf_slice(&pass->text);
    size_t plain = 0;
    while (plain < rest.len && is_plain(rest.ptr[plain]))
        plain++;
    if (plain == rest.len)
        return;
    struct cleaner cleaner = { .report = &pass->report, .typed = pass->typed };
    bool dropped_picture = false;
    while (rest.len > 0) {
        pass_plain(&rest, &cleaner.out);
        int32_t c = utf8_next(&rest);
        if (c < 0)
            c = UTF8_REPLACEMENT;
        if (c == '\r' && slice_starts(rest, "\n"))
            continue;
        size_t before = cleaner.out.len;
        put_character(&cleaner, c);
        if (cleaner.out.len > before)
            dropped_picture = false;
        else if (!is_invisible(c))
            dropped_picture = true;
        if (dropped_picture)
            keep_numbers_apart(&cleaner.out, rest);
    }
    pass->broken |= !compose(&cleaner.out);
    buf_truncate(&pass->text, 0);
    keep_spellings(pass, buf_slice(&cleaner.out));
    report_invisible_message(&pass->report, buf_slice(&cleaner.invisible));
    buf_free(&cleaner.out);
    buf_free(&cleaner.invisible);
}
