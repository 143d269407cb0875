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
        in_class = *at == '[' || (in_class && *at != ']');
        if (at[0] == '\\' && at[1] == 'd')
            buf_puts(out, in_class ? "0-9" : "[0-9]");
        else
            buf_append(out, (struct slice){ at, *at == '\\' ? 2 : 1 });
        at += *at == '\\';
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

static const pcre2_code *code_for(const char *pattern, uint32_t options, size_t bytes)
{
    size_t at = (uintptr_t)pattern % SLOTS;
    while (cache[at].code != NULL && (cache[at].pattern != pattern || cache[at].options != options))
        at = (at + 1) % SLOTS;
    struct compiled *entry = &cache[at];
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
        gave_up |= groups != PCRE2_ERROR_NOMATCH;
        return false;
    }
    const size_t *at = pcre2_get_ovector_pointer(offsets);
    for (int i = 0; i < PATTERN_GROUPS; i++)
        match->group[i] = i < groups && at[2 * i] != PCRE2_UNSET
                              ? (struct slice){ text.ptr + at[2 * i], at[2 * i + 1] - at[2 * i] }
                              : (struct slice){ "", 0 };
    match->mark = (const char *)pcre2_get_mark(offsets);
    match->next = at[1] > match->next ? at[1] : text.len; /* an empty match is the last */
    return true;
}

bool pattern_next(const char *pattern, struct slice text, struct match *match)
{
    return match->next < text.len &&
           search(code_for(pattern, 0, text.len - match->next), text, match);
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
