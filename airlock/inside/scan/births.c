/* Dates of birth. One says little alone, but with a name or an address it identifies a person. */
#include <string.h>

#include "airlock/inside/scan/labels.h"
#include "airlock/inside/scan/rules.h"
#include "airlock/inside/scan/words.h"

// clang-format off
/* Whoever was born before 1920 is history. */
#define LIVING "(?:19[2-9][0-9]|20[0-9]{2})"
#define DAY "[0-3]?[0-9](?:st|nd|rd|th|er|\\.|º)?"
#define MONTH "\\pL{3,10}\\.?"
#define DATE \
    "(" LIVING "[-/.][01]?[0-9][-/.][0-3]?[0-9]|" \
    "[0-3]?[0-9][-/.] ?[0-3]?[0-9][-/.] ?(?:" LIVING "|[0-9]{2})|" \
    DAY "[ -]?(?:of |de )?" MONTH ",?[ -]?(?:del? )?" LIVING "|" \
    MONTH " " DAY ",? " LIVING ")(?![0-9])"
#define BORN \
    "(?:born|d\\.?o\\.?b|date of birth|birth ?(?:date|day)|" \
    "geb|geboren|geburts(?:datum|tag)|" \
    "nacid[oa]|naci[oó]|nac[ií]|fecha de nacimiento|" \
    "n[eé]e?|né\\(e|date de naissance)"
#define BIRTHPLACE "(?: (?:in|en|à) \\pL[\\pL-]{1,20}(?: \\pL{2,20})?,?)?"

/* The date is the first group. German may put the verb last: "am 4. Mai 1985 geboren". */
static const char birth_date[] =
    "\\b(?|" BORN "\\b" BIRTHPLACE "[\\s.:)=-]{1,4}(?:(?:is|on|the|ist|am|es|el|est|le) ){0,2}" DATE
    "|(?:am )?(?=[0-9])" DATE BIRTHPLACE " geboren)";

/* The word for whoever was born. */
static const char subject[] =
    "\\b(?!(?:was|is|wurde|ist|bin|est|suis|fue)\\b)(\\pL{2,30})(?:['’]s)?[\\s,;:(-]{1,4}"
    "(?:(?:who|was|is|wurde|ist|est|fue) ){0,2}$";
static const char nobody[] =
    "^(?:people|persons?|someone|anyone|who|celebrities|actors?|bab(?:y|ies)|child|children|kids?|"
    "he|she|my|his|her|the|if|"
    "personen|menschen|leute|promis|jemand|wer|kind|kinder|ich|er|sie|mein|sternzeichen|"
    "personas?|famosos|alguien|quién|yo|mi|personnes?|célébrités|qui|je|il|elle|ma)$";
static const char two_capitals[] = "(?-i)\\b(\\p{Lu}\\p{Ll}{1,20}) (?:\\p{Lu}\\. )?(\\p{Lu}\\pL{1,20})";
static const char name_follows[] = "(?-i)^[\\s,;:)-]{1,4}\\p{Lu}\\p{Ll}{1,20} \\p{Lu}\\p{Ll}";
static const char name_label[] = "\\b(?:name|nombre|nom)(?: ?:| is| ist| es| est) ";
// clang-format on

static struct slice with_surroundings(struct slice text, struct slice part)
{
    struct slice before = text_before(text, part);
    struct slice after = text_after(text, part);
    return (struct slice){ before.ptr, before.len + part.len + after.len };
}

bool is_near_birth_date(struct slice text, struct slice part)
{
    /* Twice, so that the whole of the date is in view. */
    struct slice near = with_surroundings(text, with_surroundings(text, part));
    return pattern_found(birth_date, near);
}

static bool subject_is_a_name(const struct meter *meter, struct slice before)
{
    struct match match = { 0 };
    if (!pattern_next(subject, before, &match))
        return false;
    struct slice word = match.group[1];
    if (pattern_found(nobody, word))
        return false;
    return pattern_found("(?-i)^\\p{Lu}", word) || familiarity_of(meter, word) < WORD_FAMILIAR;
}

/* German gives every noun a capital, so two German words are not enough. */
static bool has_full_name(const struct meter *meter, struct slice text)
{
    struct match match = { 0 };
    while (pattern_next(two_capitals, text, &match)) {
        if (!is_word_of(meter, LANGUAGE_GERMAN, match.group[1]))
            return true;
        if (!is_word_of(meter, LANGUAGE_GERMAN, match.group[2]))
            return true;
    }
    return false;
}

static bool says_whose(const struct scan *scan, struct slice birth)
{
    struct slice near = with_surroundings(scan->text, birth);
    const bool *flagged = scan->flagged + (near.ptr - scan->text.ptr);
    if (memchr(flagged, true, near.len) != NULL)
        return true;
    if (pattern_found(name_label, near))
        return true;
    if (pattern_found(name_follows, text_after(scan->text, birth)))
        return true;
    struct slice before = text_before(scan->text, birth);
    return subject_is_a_name(scan->meter, before) || has_full_name(scan->meter, before);
}

/* In a draft each one is flagged: the normalizer may have taken a name's capitals away. */
void flag_birth_dates(struct scan *scan)
{
    struct match match = { 0 };
    while (pattern_next(birth_date, scan->text, &match)) {
        if (scan->typed && !says_whose(scan, match.group[0]))
            continue;
        struct slice date = match.group[1];
        uint32_t start = (uint32_t)(date.ptr - scan->text.ptr);
        struct span span = { start, start + (uint32_t)date.len };
        scan_flag(scan, PB__FINDING__KIND__SENSITIVE_TOPIC, span, "a date of birth", "");
    }
}
