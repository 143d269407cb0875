#include "airlock/inside/normalize/rules.h"

#include <assert.h>
#include <ctype.h>
#include <strings.h>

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
    struct slice text = buf_slice(&pass->text);
    struct buf out = { 0 }, piece = { 0 };
    size_t copied = 0;
    for (struct match match = { 0 }; pattern_next(rule->pattern, text, &match);) {
        struct slice found = match.group[0];
        size_t start = (size_t)(found.ptr - text.ptr);
        assert(start + found.len == match.next);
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
        copied = match.next;
    }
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
