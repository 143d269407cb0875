#include "airlock/inside/normalize/rules.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static void expand(const char *replacement, const struct match *match, struct buf *out)
{
    for (const char *at = replacement; *at != '\0'; at++) {
        if (at[0] == '$' && isdigit((unsigned char)at[1])) {
            at++;
            buf_append(out, match->group[*at - '0']);
        } else {
            buf_putc(out, *at);
        }
    }
}

/* The lines of a text that its rules search: all of it at once, if there is no sign. */
struct scope {
    const char *sign;
    struct buf parts; /* slices */
};

static void add_part(struct scope *scope, struct slice part)
{
    buf_append(&scope->parts, (struct slice){ (const char *)&part, sizeof part });
}

static struct slice line_around(struct slice text, const char *place)
{
    const char *start = text.ptr;
    const char *end_of_previous = memrchr(text.ptr, '\n', (size_t)(place - text.ptr));
    if (end_of_previous != NULL)
        start = end_of_previous + 1;
    return (struct slice){ start, strcspn(start, "\n") };
}

static void find_parts(struct scope *scope, struct slice text)
{
    buf_truncate(&scope->parts, 0);
    if (scope->sign == NULL) {
        add_part(scope, text);
        return;
    }
    for (struct match sign = { 0 }; pattern_next(scope->sign, text, &sign);) {
        struct slice line = line_around(text, sign.group[0].ptr);
        add_part(scope, line);
        sign.next = (size_t)(line.ptr - text.ptr) + line.len; /* a line is added once */
    }
}

/* Whether the rule has something other than the match to put in its place. */
static bool rewrite(struct pass *pass, const struct rule *rule, const struct match *match,
                    struct buf *piece)
{
    buf_truncate(piece, 0);
    if (rule->replacement != NULL)
        expand(rule->replacement, match, piece);
    else if (!rule->write(pass, match, piece))
        return false;
    if (slice_equal(match->group[0], buf_slice(piece)))
        return false;
    struct slice removed = match->group[0];
    if (rule->kind == REMOVED(COMMENT))
        removed = match->group[1]; /* without its delimiters */
    report_add(&pass->report, rule->kind, removed);
    return true;
}

static void apply(struct pass *pass, const struct rule *rule, struct scope *scope)
{
    const struct slice *parts = (const void *)scope->parts.ptr;
    struct slice rest = buf_slice(&pass->text);
    struct buf out = { 0 }, piece = { 0 };
    for (size_t i = 0; i < scope->parts.len / sizeof *parts; i++)
        for (struct match match = { 0 }; pattern_next(rule->pattern, parts[i], &match);) {
            if (!rewrite(pass, rule, &match, &piece))
                continue;
            struct slice kept = { rest.ptr, (size_t)(match.group[0].ptr - rest.ptr) };
            buf_append(&out, kept);
            buf_append(&out, buf_slice(&piece));
            rest = slice_skip(rest, kept.len + match.group[0].len);
        }
    bool changed = out.ptr != NULL;
    if (changed) {
        buf_append(&out, rest);
        pass_replace(pass, &out);
        find_parts(scope, buf_slice(&pass->text));
    }
    buf_free(&piece);
}

void rules_apply(struct pass *pass, const struct rule *rules, size_t count)
{
    struct scope scope = { 0 };
    find_parts(&scope, buf_slice(&pass->text));
    for (const struct rule *rule = rules; rule < rules + count; rule++) {
        bool rewrites = rule->replacement != NULL || rule->write != NULL;
        if (rewrites) {
            apply(pass, rule, &scope);
        } else {
            scope.sign = rule->pattern;
            find_parts(&scope, buf_slice(&pass->text));
        }
    }
    buf_free(&scope.parts);
}

int choice_index(const char *choices, struct slice word)
{
    for (int i = 0; *choices != '\0'; i++) {
        size_t len = 0;
        while (choices[len] != '|' && choices[len] != '\0')
            len++;
        if (len == word.len && strncasecmp(choices, word.ptr, len) == 0)
            return i;
        choices += len;
        if (*choices == '|')
            choices++;
    }
    return -1;
}

bool is_one_of(const char *choices, struct slice word)
{
    return choice_index(choices, word) >= 0;
}

unsigned digits_value(struct slice text)
{
    unsigned value = 0;
    for (size_t i = 0; i < text.len; i++)
        if (isdigit((unsigned char)text.ptr[i]))
            value = value * 10 + (unsigned)(text.ptr[i] - '0');
    return value;
}
