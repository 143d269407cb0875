#include "agents/inside/reader/rtf.h"

#include <glib.h>
#include <string.h>

#include "agents/inside/reader/docx_fields.h"
#include "base/utf8.h"

enum { DEPTH_MAX = 256, NO_RESULT = 25 };

/* Groups that nobody sees, or that say again what a label's stored text says. */
#define UNSEEN_GROUPS                                                                              \
    "listtable listoverridetable pn pnseclvl nonshppict nonesttables shprslt bkmkstart bkmkend "   \
    "atnid atnauthor atrfstart atrfend atnref atndate atnparent atnicn xe tc info revtbl"
/* Without these words, what they stand before is ordinary text in an ordinary cell. */
#define DROPPED_WORDS                                                                              \
    "field fldrslt listtext pntext ls ilvl clmgf clmrg clvmgf clvmrg chatn chftn revised revauth " \
    "revauthdel revdttm revdttmdel itap"

static const struct {
    const char *group, *note;
} unread_groups[] = {
    { "object objattph", "an embedded object" },
    { "NeXTGraphic", "a picture" },
    { "mmath", "a formula" },
};

struct token {
    struct slice whole;
    struct slice word; /* "fs" of \fs24; empty for a brace, text or an escaped character */
    long number;       /* 1 if it has none */
};

static bool is(struct token token, const char *text)
{
    return slice_equal(token.whole, slice_of(text));
}

static size_t word_length(struct slice text, struct token *token)
{
    size_t len = 1;
    while (len < text.len && g_ascii_isalpha(text.ptr[len]))
        len++;
    token->word = (struct slice){ text.ptr + 1, len - 1 };
    if (len + 1 < text.len && text.ptr[len] == '-' && g_ascii_isdigit(text.ptr[len + 1]))
        len++;
    if (len < text.len && g_ascii_isdigit(text.ptr[len]))
        token->number = 0;
    for (; len < text.len && g_ascii_isdigit(text.ptr[len]); len++)
        token->number = MIN(token->number * 10 + (text.ptr[len] - '0'), G_MAXINT32);
    if (len < text.len && text.ptr[len] == ' ')
        len++;
    if (word_in(token->word, "bin"))
        len += (size_t)token->number; /* raw bytes, which may look like braces */
    return len;
}

static bool is_special(char byte)
{
    return byte == '{' || byte == '}' || byte == '\\';
}

/* `rest` is not empty. */
static struct token take_token(struct slice *rest)
{
    struct token token = { .number = 1 };
    size_t len = 0;
    while (len < rest->len && !is_special(rest->ptr[len]))
        len++;
    if (len == 0 && rest->ptr[0] != '\\')
        len = 1;
    else if (len == 0 && slice_starts(*rest, "\\'"))
        len = strlen("\\'e9");
    else if (len == 0 && rest->len > 1 && g_ascii_isalpha(rest->ptr[1]))
        len = word_length(*rest, &token);
    else if (len == 0)
        len = strlen("\\*");
    token.whole = (struct slice){ rest->ptr, MIN(len, rest->len) };
    *rest = slice_skip(*rest, token.whole.len);
    return token;
}

/* Takes the rest of a group with its closing brace, and gives it without. */
static struct slice take_group(struct slice *rest)
{
    struct slice inside = { rest->ptr, 0 };
    for (size_t depth = 1; rest->len > 0;) {
        struct token token = take_token(rest);
        if (is(token, "{"))
            depth++;
        else if (is(token, "}"))
            depth--;
        if (depth == 0)
            break;
        inside.len += token.whole.len;
    }
    return inside;
}

/* Takes the word that a group starts with, if it does. */
static struct slice take_group_name(struct slice *rest)
{
    while (rest->len > 0) {
        struct token token = take_token(rest);
        if (!is(token, "\\*") && slice_trim(token.whole).len > 0)
            return token.word;
    }
    return slice_of("");
}

static bool has_word(struct slice group, const char *words)
{
    while (group.len > 0)
        if (word_in(take_token(&group).word, words))
            return true;
    return false;
}

static void put_text(struct buf *out, struct slice text)
{
    buf_puts(out, "{\\uc1 ");
    while (text.len > 0) {
        int32_t point = utf8_next(&text);
        if (point >= ' ' && point <= 0xFFFF)
            buf_printf(out, "\\u%d?", (int16_t)point);
    }
    buf_putc(out, '}');
}

static void put_unread(struct buf *out, const char *what)
{
    buf_printf(out, "{ [Not read: %s] }", what);
}

struct form_field {
    long type, chosen, usual;
};

static void put_entry(struct buf *out, struct slice field, long chosen)
{
    while (field.len > 0) {
        if (!word_in(take_token(&field).word, "ffl"))
            continue;
        struct slice entry = take_group(&field);
        if (chosen == 0 && entry.len > 0)
            buf_printf(out, "{%.*s}", (int)entry.len, entry.ptr);
        chosen--;
    }
}

/* What is drawn for a field that has no stored result. */
static void put_instruction(struct buf *out, struct slice group)
{
    struct form_field form = { .chosen = NO_RESULT };
    struct buf instruction = { 0 };
    for (struct slice rest = group; rest.len > 0;) {
        struct token token = take_token(&rest);
        if (word_in(token.word, "fftype"))
            form.type = token.number;
        else if (word_in(token.word, "ffres"))
            form.chosen = token.number;
        else if (word_in(token.word, "ffdefres"))
            form.usual = token.number;
        else if (is(token, "\\\\"))
            buf_putc(&instruction, '\\');
        else if (strchr("{}\\", token.whole.ptr[0]) == NULL)
            lines_flow(&instruction, token.whole);
    }
    if (form.chosen == NO_RESULT)
        form.chosen = form.usual;
    struct buf drawn = { 0 };
    if (form.type == 1 || strstr(buf_text(&instruction), "FORMCHECKBOX") != NULL)
        buf_puts(&drawn, form.chosen != 0 ? "☒" : "☐");
    else if (form.type == 2)
        put_entry(out, group, form.chosen);
    else
        fields_draw(buf_text(&instruction), &drawn);
    if (drawn.len > 0)
        put_text(out, buf_slice(&drawn));
    buf_free(&drawn);
    buf_free(&instruction);
}

static bool is_printed(struct token token)
{
    if (slice_starts(token.whole, "\\'") || word_in(token.word, "u"))
        return true;
    return strchr("{}\\", token.whole.ptr[0]) == NULL && slice_trim(token.whole).len > 0;
}

/* Whether the field's result, which follows its instruction, has text. */
static bool result_follows(struct slice rest)
{
    for (struct slice result = take_group(&rest); result.len > 0;)
        if (is_printed(take_token(&result)))
            return true;
    return false;
}

/* LibreOffice writes a bullet as one byte in a font of two-byte letters. AbiWord would wait for the
 * second, and lose the text that follows. */
static bool is_bullet(struct slice label)
{
    size_t bullets = 0;
    size_t others = 0;
    while (label.len > 0) {
        struct token token = take_token(&label);
        if (word_in(slice_trim(token.whole), "\\u-3913 \\u-3929 \\u61623 \\u61607"))
            return true; /* the dot of Symbol and the square of Wingdings, which name no font */
        if (word_in(token.whole, "\\'95 \\'96 \\'97 \\'a7 \\'b7"))
            bullets++;
        else if (is_printed(token))
            others++;
    }
    return bullets == 1 && others == 0;
}

/* `rest` is after an opening brace. True if the group was taken, and its stand-in written. */
static bool replace_group(struct slice *rest, bool for_draft, struct buf *out)
{
    struct slice after = *rest;
    struct slice name = take_group_name(&after);
    if (word_in(name, "nesttableprops")) { /* it ends a row of a table within a cell */
        take_group(&after);
        if (slice_ends(buf_slice(out), " | "))
            buf_truncate(out, out->len - strlen("| "));
        buf_puts(out, "\\line ");
        *rest = after;
        return true;
    }
    const char *unread = NULL;
    for (size_t i = 0; i < COUNT(unread_groups); i++)
        if (word_in(name, unread_groups[i].group))
            unread = unread_groups[i].note;
    bool unseen = word_in(name, UNSEEN_GROUPS) || (for_draft && word_in(name, "annotation"));
    if (unread == NULL && !unseen && !word_in(name, "fldinst pict listtext pntext"))
        return false;
    struct slice inside = take_group(&after);
    if (word_in(name, "pict") && has_word(inside, "pngblip jpegblip"))
        return false;
    if (word_in(name, "listtext pntext")) {
        if (!is_bullet(inside))
            return false;
        buf_puts(out, has_word(inside, "intbl") ? "{\\intbl - }" : "{- }");
    }
    if (word_in(name, "pict"))
        unread = "a picture";
    if (unread != NULL)
        put_unread(out, unread);
    else if (word_in(name, "fldinst") && !result_follows(after))
        put_instruction(out, inside);
    *rest = after;
    return true;
}

static void put_token(struct buf *out, struct token token, bool deleted)
{
    bool is_text = token.word.len == 0 || word_in(token.word, "u tab line");
    if (word_in(token.word, DROPPED_WORDS " deleted") || (deleted && is_text))
        return;
    if (word_in(token.word, "annotation"))
        buf_puts(out, "\\footnote Comment: ");
    else if (word_in(token.word, "nestcell")) /* AbiWord may never close a table within a cell */
        buf_puts(out, " | ");
    else if (word_in(token.word, "chcbpat")) /* shading behind letters */
        buf_printf(out, "\\highlight%ld ", token.number);
    else if (word_in(token.word, "striked"))
        buf_printf(out, "\\strike%ld ", token.number);
    else if (word_in(token.word, "fcharset") && token.number == 2)
        buf_puts(out, "\\fcharset0 "); /* so that a symbol keeps its byte in any language */
    else
        buf_append(out, token.whole);
    /* The word that ended it may have been dropped. */
    if (token.word.len > 0 && out->ptr[out->len - 1] != ' ' && !word_in(token.word, "bin"))
        buf_putc(out, ' ');
}

bool rtf_make_plainer(struct slice rtf, bool for_draft, struct buf *out)
{
    bool deleted[DEPTH_MAX] = { false };
    size_t depth = 0;
    while (rtf.len > 0) {
        struct token token = take_token(&rtf);
        if (is(token, "{")) {
            if (replace_group(&rtf, for_draft, out))
                continue;
            depth++;
            if (depth == DEPTH_MAX)
                return false;
            deleted[depth] = deleted[depth - 1];
            buf_putc(out, '{');
        } else if (is(token, "}")) {
            if (depth <= 1) {
                buf_puts(out, "\\pard\\plain  \\par}"); /* with no text, a header would be lost */
                return true;
            }
            buf_putc(out, '}');
            depth--;
        } else if (is(token, "\\*")) {
            struct slice after = rtf;
            if (!word_in(take_group_name(&after), DROPPED_WORDS " annotation"))
                buf_append(out, token.whole);
        } else {
            if (word_in(token.word, "deleted plain"))
                deleted[depth] = word_in(token.word, "deleted") && token.number != 0;
            put_token(out, token, deleted[depth]);
        }
    }
    /* Some programs forget a brace, which cannot be told from a file that was cut after one. */
    if (!slice_ends(slice_trim(buf_slice(out)), "}"))
        return false;
    for (; depth > 1; depth--)
        buf_putc(out, '}');
    buf_puts(out, "\\par\\pard\\plain [The end of this file may be missing.]}");
    return true;
}
