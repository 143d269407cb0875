#include "agents/inside/assistant/identifiers.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

#define CODE "[[:alnum:]/-]*[0-9][[:alnum:]/-]*"
#define LABEL_END "( (number|no\\.?|nr\\.?|id))?[:# ]+"
#define NAME "[A-Z][^ ,.;:\n]+"

static const struct {
    const char *pattern;
    int options;
} rules[] = {
    { "[^ \n]+@[^ \n]+|https?://[^ \n]+", 0 },
    /* A number that says what it identifies. */
    { "\\b(policy|account|serial|passport|customer|member(ship)?|patient|pupil|student|claim|case|"
      "order|invoice|ref(erence)?|licen[cs]e|registration|plate|vin|iban|pin|password|"
      "(store )?card|chip|record|ausweis|[^ \n]*(nummer|kennzeichen|karte|schein))" LABEL_END CODE
      "( [0-9]{2,}\\b)*",
      REG_ICASE },
    /* Digits in groups, as on a card or a telephone. A date's last group is shorter. */
    { "(\\b[A-Z]{2}|[+(]|\\b)[0-9]{2,}\\)?([ -][0-9]{2,})+[ -][0-9]{3,}\\b( [0-9]+\\b)*", 0 },
    { "\\b[0-9]+[a-z]?,? (" NAME " ){1,3}(Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Close|Way|"
      "Court|Place|Terrace|Crescent|Gardens|Boulevard|Blvd|Square|Grove|Row|Hill)\\b",
      0 },
    { "(" NAME " )?(Straße|Str\\.|Weg|Platz|Allee) [0-9]+[a-z]?|" NAME
      "(straße|strasse|str\\.|weg|platz|allee|gasse) [0-9]+[a-z]?",
      0 },
    { "\\b[0-9]+,? (rue|avenue|boulevard) [^,.\n]+|\\b([Cc]alle|Avenida) [^,.\n]+,? [0-9]+", 0 },
    { "\\b[A-Z]{1,2}[0-9][A-Z0-9]? [0-9][A-Z]{2}\\b", 0 }, /* a British postcode */
    { "\\b((Mr|Mrs|Ms|Miss|Dr|Dear|Herrn?|Frau|Mme|Sra?)\\.?|(Name|Patient|From|To):)( " NAME
      "){1,3}",
      0 },
};

static const char *without_matches(const char *text, const regex_t *rule, struct arena *arena)
{
    struct buf kept = { 0 };
    regmatch_t match;
    while (regexec(rule, text, 1, &match, 0) == 0) {
        buf_append(&kept, (struct slice){ text, (size_t)match.rm_so });
        text += match.rm_eo;
    }
    buf_puts(&kept, text);
    return arena_take(arena, &kept);
}

/* A model's name has a few digits, a day has eight, and an amount has separators or a currency. */
static bool is_long_number(struct slice piece)
{
    enum { DIGITS_MIN = 5, DAY_BYTES = 10 };
    size_t digits = 0;
    for (size_t i = 0; i < piece.len; i++) {
        unsigned char byte = (unsigned char)piece.ptr[i];
        bool before_digit = i + 1 < piece.len && isdigit((unsigned char)piece.ptr[i + 1]);
        if (before_digit && (byte == '.' || byte == ',' || byte == '$' || byte >= 0x80))
            return false;
        if (isdigit(byte))
            digits++;
    }
    bool is_day =
        digits == 8 && piece.len >= DAY_BYTES && piece.ptr[4] == '-' && piece.ptr[7] == '-';
    return digits >= DIGITS_MIN && !is_day;
}

static const char *without_long_numbers(const char *text, struct arena *arena)
{
    struct buf kept = { 0 };
    while (*text != '\0') {
        struct slice piece = { text, strcspn(text, " \t\n") };
        text += piece.len;
        if (!is_long_number(piece))
            buf_append(&kept, piece);
        else if (ispunct((unsigned char)piece.ptr[piece.len - 1]))
            buf_putc(&kept, piece.ptr[piece.len - 1]); /* it may end a sentence */
        if (*text != '\0') {
            buf_putc(&kept, *text);
            text++;
        }
    }
    return arena_take(arena, &kept);
}

const char *without_identifiers(const char *text, struct arena *arena)
{
    for (size_t i = 0; i < COUNT(rules); i++) {
        regex_t rule;
        if (regcomp(&rule, rules[i].pattern, REG_EXTENDED | rules[i].options) != 0)
            abort();
        text = without_matches(text, &rule, arena);
        regfree(&rule);
    }
    return utf8_repaired(arena, slice_of(without_long_numbers(text, arena)));
}
