#include "airlock/inside/common/pattern.h"

#include <stdio.h>
#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { SLOTS = 509 }; /* a prime, and more than we have patterns */
/* Machine code pays off only for many bytes. One call costs as much as a few. */
enum { JIT_FROM_BYTES = 2048, CALL_BYTES = 16 };

static struct compiled {
    const char *pattern;
    uint32_t options;
    pcre2_code *code;
    size_t searched; /* bytes */
} cache[SLOTS];
static pcre2_match_data *offsets;
static bool gave_up;

/* PCRE2 can skip to a [0-9], and not to a \d. */
static void spell_out_digits(const char *pattern, struct buf *out)
{
    bool in_class = false;
    for (const char *at = pattern; *at != '\0'; at++) {
        if (*at == '[')
            in_class = true;
        else if (*at == ']')
            in_class = false;

        if (*at != '\\') {
            buf_putc(out, *at);
            continue;
        }
        at++;
        if (*at != 'd')
            buf_printf(out, "\\%c", *at);
        else if (in_class)
            buf_puts(out, "0-9");
        else
            buf_puts(out, "[0-9]");
    }
}

static pcre2_code *compile(const char *pattern, uint32_t options)
{
    struct buf source = { 0 };
    int error;
    size_t offset;
    spell_out_digits(pattern, &source);
    options |= PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source.ptr, source.len, options, &error, &offset, NULL);
    if (code == NULL) {
        fprintf(stderr, "PCRE2 gave error %d at byte %zu of %s\n", error, offset, source.ptr);
        abort();
    }
    buf_free(&source);
    return code;
}

/* The slot that has this pattern, or else the empty one where it belongs. */
static struct compiled *slot_for(const char *pattern, uint32_t options)
{
    for (size_t at = (uintptr_t)pattern % SLOTS;; at = (at + 1) % SLOTS) {
        struct compiled *entry = &cache[at];
        if (entry->code == NULL)
            return entry;
        if (entry->pattern == pattern && entry->options == options)
            return entry;
    }
}

static const pcre2_code *code_for(const char *pattern, uint32_t options, size_t bytes)
{
    struct compiled *entry = slot_for(pattern, options);
    if (entry->code == NULL)
        *entry = (struct compiled){ pattern, options, compile(pattern, options), 0 };
    if (entry->searched >= JIT_FROM_BYTES)
        return entry->code;
    entry->searched += CALL_BYTES + bytes;
    if (entry->searched >= JIT_FROM_BYTES)
        pcre2_jit_compile(entry->code, PCRE2_JIT_COMPLETE); /* if it fails, matching is slower */
    return entry->code;
}

static bool search(const pcre2_code *code, struct slice text, struct match *match)
{
    if (offsets == NULL)
        offsets = pcre2_match_data_create(PATTERN_GROUPS, NULL);
    if (offsets == NULL)
        out_of_memory();
    int groups = pcre2_match(code, (PCRE2_SPTR)text.ptr, text.len, match->next, PCRE2_NO_UTF_CHECK,
                             offsets, NULL);
    if (groups <= 0) {
        if (groups != PCRE2_ERROR_NOMATCH)
            gave_up = true;
        return false;
    }
    const size_t *bounds = pcre2_get_ovector_pointer(offsets); /* a start and an end for each */
    for (int i = 0; i < PATTERN_GROUPS; i++) {
        size_t start = bounds[2 * i];
        size_t end = bounds[2 * i + 1];
        if (i < groups && start != PCRE2_UNSET)
            match->group[i] = (struct slice){ text.ptr + start, end - start };
        else
            match->group[i] = (struct slice){ "", 0 };
    }
    match->mark = (const char *)pcre2_get_mark(offsets);
    size_t match_end = bounds[1];
    if (match_end > match->next)
        match->next = match_end;
    else
        match->next = text.len; /* an empty match is the last, or the search would never move on */
    return true;
}

bool pattern_next(const char *pattern, struct slice text, struct match *match)
{
    if (match->next >= text.len)
        return false;
    const pcre2_code *code = code_for(pattern, 0, text.len - match->next);
    return search(code, text, match);
}

bool pattern_found(const char *pattern, struct slice text)
{
    return pattern_next(pattern, text, &(struct match){ 0 });
}

bool pattern_starts(const char *pattern, struct slice text, struct match *match)
{
    match->next = 0;
    return search(code_for(pattern, PCRE2_ANCHORED, 0), text, match);
}

bool pattern_gave_up(void)
{
    bool answer = gave_up;
    gave_up = false;
    return answer;
}
