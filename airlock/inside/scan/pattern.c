#include "airlock/inside/scan/pattern.h"

#include <stdio.h>
#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { PATTERNS_MAX = 256, JIT_FROM_BYTES = 16384 };

static struct compiled {
    const char *source;
    pcre2_code *code;
    size_t searched; /* bytes; machine code pays off only for many */
} compiled[PATTERNS_MAX];
static pcre2_match_data *offsets;

static pcre2_code *compile(const char *pattern, size_t bytes)
{
    struct compiled *slot = compiled;
    while (slot->source != NULL && slot->source != pattern)
        if (++slot == compiled + PATTERNS_MAX)
            abort();
    int error;
    size_t at = 0;
    if (slot->source == NULL)
        slot->code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                   PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS, &error, &at, NULL);
    if (slot->code == NULL) {
        fprintf(stderr, "bad pattern at %zu: %s\n", at, pattern);
        abort();
    }
    slot->source = pattern;
    if (slot->searched < JIT_FROM_BYTES && (slot->searched += bytes) >= JIT_FROM_BYTES)
        pcre2_jit_compile(slot->code,
                          PCRE2_JIT_COMPLETE); /* if it fails, matching is only slower */
    return slot->code;
}

bool pattern_next(const char *pattern, struct slice text, struct match *match)
{
    if (match->next >= text.len)
        return false;
    if (offsets == NULL && (offsets = pcre2_match_data_create(PATTERN_GROUPS, NULL)) == NULL)
        out_of_memory();
    pcre2_code *code = compile(pattern, text.len - match->next);
    int groups = pcre2_match(code, (PCRE2_SPTR)text.ptr, text.len, match->next, PCRE2_NO_UTF_CHECK,
                             offsets, NULL);
    if (groups <= 0)
        return false;
    const size_t *at = pcre2_get_ovector_pointer(offsets);
    for (int i = 0; i < PATTERN_GROUPS; i++)
        match->group[i] = i < groups && at[2 * i] != PCRE2_UNSET
                              ? (struct slice){ text.ptr + at[2 * i], at[2 * i + 1] - at[2 * i] }
                              : slice_of("");
    match->next = at[1] > match->next ? at[1] : text.len; /* an empty match is the last */
    return true;
}

bool pattern_found(const char *pattern, struct slice text)
{
    return pattern_next(pattern, text, &(struct match){ 0 });
}
