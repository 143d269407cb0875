#include "airlock/inside/normalize/rules.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <assert.h>
#include <ctype.h>
#include <pcre2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PATTERNS_MAX = 509, WORTH_JIT = 8192 };

/* Compiled when first used, and kept for the life of the process. */
static struct compiled {
    const char *pattern;
    pcre2_code *code;
    pcre2_match_data *data;
    size_t work;
} cache[PATTERNS_MAX];

/* Our digits are all ASCII by now. Saying so lets PCRE2 skip to them, which it cannot do for \d. */
static void spell_out_digits(const char *pattern, struct buf *out)
{
    bool in_class = false;
    for (const char *at = pattern; *at != '\0'; at++) {
        in_class = *at == '[' || (in_class && *at != ']');
        if (at[0] == '\\' && at[1] == 'd')
            buf_puts(out, in_class ? "0-9" : "[0-9]");
        else
            buf_append(out, (struct slice){ at, *at == '\\' ? 2 : 1 });
        at += *at == '\\';
    }
}

static struct compiled compile_new(const char *pattern, uint32_t options)
{
    struct buf source = { 0 };
    int error;
    size_t offset;
    spell_out_digits(pattern, &source);
    options |= PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS | PCRE2_MULTILINE;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source.ptr, source.len, options, &error, &offset, NULL);
    pcre2_match_data *data = pcre2_match_data_create(GROUPS_MAX, NULL);
    if (code == NULL || data == NULL) {
        fprintf(stderr, "PCRE2 gave error %d at byte %zu of %s\n", error, offset, source.ptr);
        abort();
    }
    buf_free(&source);
    return (struct compiled){ pattern, code, data, 0 };
}

static struct compiled *compile(const char *pattern, uint32_t options, size_t work)
{
    size_t at = (uintptr_t)pattern % PATTERNS_MAX;
    while (cache[at].pattern != NULL && cache[at].pattern != pattern)
        at = (at + 1) % PATTERNS_MAX;
    struct compiled *entry = &cache[at];
    if (entry->pattern == NULL)
        *entry = compile_new(pattern, options);
    if (entry->work < WORTH_JIT && (entry->work += work) >= WORTH_JIT)
        pcre2_jit_compile(entry->code, PCRE2_JIT_COMPLETE); /* if it fails, matching is slower */
    return entry;
}

static int search(struct compiled *entry, struct slice text, size_t from, struct match *match)
{
    int groups = pcre2_match(entry->code, (PCRE2_SPTR)text.ptr, text.len, from, PCRE2_NO_UTF_CHECK,
                             entry->data, NULL);
    const size_t *span = pcre2_get_ovector_pointer(entry->data);
    for (int i = 0; i < GROUPS_MAX; i++, span += 2)
        match->group[i] = i < groups && span[0] != PCRE2_UNSET
                              ? (struct slice){ text.ptr + span[0], span[1] - span[0] }
                              : slice_of("");
    return groups;
}

bool pattern_starts(const char *pattern, struct slice text, struct match *match)
{
    return search(compile(pattern, PCRE2_ANCHORED, 32), text, 0, match) > 0;
}

static bool expand(const char *replacement, const struct match *match, struct buf *out)
{
    for (const char *at = replacement; *at != '\0'; at++)
        if (at[0] == '$' && isdigit((unsigned char)at[1]))
            buf_append(out, match->group[*++at - '0']);
        else
            buf_putc(out, *at);
    return true;
}

static void apply(struct pass *pass, const struct rule *rule)
{
    struct slice text = { buf_text(&pass->text), pass->text.len };
    struct compiled *entry = compile(rule->pattern, 0, text.len);
    struct buf out = { 0 }, piece = { 0 };
    struct match match;
    size_t from = 0, copied = 0;
    int result = PCRE2_ERROR_NOMATCH;
    while (from < text.len && (result = search(entry, text, from, &match)) > 0) {
        struct slice found = match.group[0];
        size_t start = (size_t)(found.ptr - text.ptr);
        assert(start + found.len > from);
        from = start + found.len;
        buf_truncate(&piece, 0);
        bool written = rule->replacement ? expand(rule->replacement, &match, &piece)
                                         : rule->write(pass, &match, &piece);
        if (!written || slice_equal(found, buf_slice(&piece)))
            continue;
        /* What was hidden is reported without its delimiters. */
        bool wrapped = rule->kind == REMOVED(COMMENT);
        report_add(&pass->report, rule->kind, wrapped ? match.group[1] : found);
        buf_append(&out, (struct slice){ text.ptr + copied, start - copied });
        buf_append(&out, buf_slice(&piece));
        copied = from;
    }
    pass->broken |= result < PCRE2_ERROR_NOMATCH || result == 0;
    if (copied > 0) {
        buf_append(&out, slice_skip(text, copied));
        pass_replace(pass, &out);
    }
    buf_free(&piece);
}

void rules_apply(struct pass *pass, const struct rule *rules, size_t count)
{
    for (size_t i = 0; i < count; i++)
        apply(pass, &rules[i]);
}

int choice_index(const char *choices, struct slice word)
{
    struct slice rest = slice_of(choices), choice;
    for (int i = 0; slice_split(&rest, '|', &choice); i++)
        if (choice.len == word.len && strncasecmp(choice.ptr, word.ptr, word.len) == 0)
            return i;
    return -1;
}

unsigned digits_value(struct slice text)
{
    unsigned value = 0;
    for (size_t i = 0; i < text.len; i++)
        if (isdigit((unsigned char)text.ptr[i]))
            value = value * 10 + (unsigned)(text.ptr[i] - '0');
    return value;
}
