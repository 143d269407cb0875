#include "airlock/inside/scan/rules.h"

#include <ctype.h>
#include <string.h>

#include "airlock/inside/common/ascii.h"
#include "airlock/inside/common/codes.h"
#include "airlock/inside/scan/labels.h"

/* A match that is being judged. */
struct candidate {
    struct slice text, value;
    bool typed;
};

/* The match may have run on into what follows, so it is cut back, a group at a time. */
static bool trim_until(struct slice *value, size_t shortest, bool (*passes)(struct slice))
{
    for (size_t len = value->len; len >= shortest; len--)
        if ((len == value->len || !isalnum((unsigned char)value->ptr[len])) &&
            isalnum((unsigned char)value->ptr[len - 1]) &&
            passes((struct slice){ value->ptr, len })) {
            value->len = len;
            return true;
        }
    return false;
}

static bool is_card_number(struct slice value)
{
    return count_digits(value) >= 13 && passes_luhn(value) && !is_ordinary_number(value) &&
           !pattern_found("(?<![0-9])" YEAR "-[01][0-9]-[0-3][0-9](?![0-9])|[0-9]{2}\\.[0-9]{2}\\b",
                          value);
}

static bool is_card(struct candidate *found)
{
    return trim_until(&found->value, 13, is_card_number);
}

static bool is_iban(struct candidate *found)
{
    return trim_until(&found->value, 15, passes_iban_check) && count_digits(found->value) >= 10;
}

static bool is_unusual(struct candidate *found)
{
    return !is_ordinary_number(found->value);
}

/* "The password is too short" gives none away. */
static bool is_password(struct candidate *found)
{
    return !pattern_found(
        "^(?:not|too|very|still|also|being|wrong|incorrect|correct|invalid|required|needed|missing|"
        "lost|forgotten|weak|strong|secure|safe|expired|saved|stored|printed|written|shown|sent|"
        "reset|changed|leaked|stolen|compromised|blocked|locked|rejected|usually|often|what|"
        "where|how|which|the|your|best|good|long|used|[0-9]{1,2}-[a-z]+)\\b",
        found->value);
}

static bool is_toll_free(struct slice value)
{
    return pattern_found(
        "^(?:\\+?1\\W{0,2})?\\(?8(?:00|33|44|55|66|77|88)\\W{1,2}[0-9]{3}\\W[0-9]{4}$|^0800 ",
        value);
}

static bool is_phone(struct candidate *found)
{
    return count_digits(found->value) <= 15 && !is_ordinary_number(found->value) &&
           label_before(found->text, found->value) != LABEL_PRODUCT && !is_toll_free(found->value);
}

static bool is_unlabelled_phone(struct candidate *found)
{
    return is_phone(found) &&
           (label_before(found->text, found->value) != LABEL_PERSONAL ||
            pattern_found("\\b(?:my|our|his|her) number", text_before(found->text, found->value)));
}

static bool is_email(struct candidate *found)
{
    return !found->typed ||
           !pattern_found("^(?:info|support|help|sales|contact|service|no-?reply)@", found->value);
}

/* A person who types an address is mostly asking about a shop. */
static bool is_address(struct candidate *found)
{
    static const char own[] =
        "\\b(?:(?:my|our|his|her) (?:\\w+ )?(?:address|home|house|flat|apartment|place)|"
        "(?:i|we)(?: am| are|['’]m|['’]re) at|lives?|living|moving to|moved to|"
        "(?:deliver|ship|send)\\w* (?:it )?to|home address|wohnen?|habite|vivo|vivimos)\\b";
    return !found->typed || pattern_found(own, text_before(found->text, found->value));
}

static bool is_labelled(struct candidate *found)
{
    enum label label = label_before(found->text, found->value);
    return label >= LABEL_PERSONAL && is_unusual(found);
}

static bool is_long(struct candidate *found)
{
    struct slice value = found->value;
    size_t digits = count_digits(value);
    bool lettered = pattern_found("[a-z]", value),
         spaced = memchr(value.ptr, ' ', value.len) != NULL;
    if (is_ordinary_number(value) ||
        (pattern_found("^97[89]", value) && digits == 13) /* a book */ ||
        (digits <= 8 && pattern_found("\\p{Sc} ?$", text_before(found->text, value))))
        return false;
    bool product = label_before(found->text, value) == LABEL_PRODUCT;
    if (found->typed)
        return !product && !lettered && digits >= 9 && !is_toll_free(value);
    return digits >= (spaced ? 9 : 7) || (lettered && !product && pattern_found("[0-9]{5}", value));
}

/* The finding is the first group, or else the whole match. */
struct rule {
    Pb__Finding__Kind kind;
    struct needs needs; /* the finding itself must have the digits */
    const char *pattern;
    bool (*holds)(struct candidate *found); /* NULL if the pattern is enough */
};

// clang-format off
#define KIND(name) PB__FINDING__KIND__##name
#define START "(?<![a-z0-9])"
#define STOP "(?![a-z0-9])"
#define MORE_OF_A_VALUE "(?:[a-z0-9]|[./-](?=[a-z0-9])| (?=[0-9]{2}))"
#define VALUE "([a-z]{0,6}[ -]?[0-9]" MORE_OF_A_VALUE "{3,30})"
#define NOT_A_NAME \
    "(?!(?:minutes?|mins?|hours?|days?|nights?|weeks?|months?|years?|miles?|km|feet|foot|meters?|" \
    "blocks?|stars?|people|adults|the|an?|of|to|in|on|at|for|from|and|or|with|per|by|wheel|" \
    "[gt]b|best|good|cheap|different|hard|test|scenic|tennis|lane|food|claims|flash)\\b)"

static const struct rule known_forms[] = {
    { KIND(KEY_OR_PASSWORD), { 0 },
      START "(?:(?:sk|pk|rk)[-_](?=[\\w-]{0,40}[0-9])[\\w-]{16,200}|"
      "(?:gh[pousr]|github_pat|hf|npm)_\\w{16,200}|(?:glpat|xox[abprs])-[\\w-]{10,200}|"
      "a[ks]ia[a-z0-9]{16}|aiza[\\w-]{30,60}|eyj[\\w-]{8,900}\\.[\\w-]{8,2000}\\.[\\w-]{0,900}|"
      "begin [a-z ]{0,20}private key)", NULL },
    { KIND(KEY_OR_PASSWORD), { .sign = "://" }, "://[^\\s/:@]{1,64}:([^\\s/@]{3,64})@", NULL },
    { KIND(KEY_OR_PASSWORD), { 0 },
      START "(?:pass(?:word|wort|phrase|code|wd)|pwd|contraseña|mot de passe|kennwort|senha|"
      "(?:api|secret|access|private|licen[cs]e|recovery|wi-?fi)[ _-]?(?:key|token)|bearer)"
      "(?:(?: for \\w{1,20}(?: \\w{1,20})?)?(?:\"? ?[:=] ?| (?:is|es|est|ist|lautet):? )|"
      " (?=[^\\s0-9]{0,30}[0-9]))[\"']?([^\\s\"']{3,200}[^\\s\"'.,;?)])", is_password },
    { KIND(KEY_OR_PASSWORD), { .sign = "[:=]" },
      START "(?:token|secret)\"? ?[:=] ?\"?((?=[^\\s0-9]{0,30}[0-9])[\\w./+-]{8,200})", NULL },
    { KIND(KEY_OR_PASSWORD), { .digits = 3 },
      START "(?:pin|cvv|cvc|(?:pin|door|gate|alarm|access|security|verification) code)" IS
      "([0-9]{3,8})" STOP, NULL },

    /* These two only look ahead, since a real one may start inside a match that fails its check. */
    { KIND(BANK_ACCOUNT), { .digits = 10 },
      START "(?=([a-z]{2}[0-9]{2}(?:[ -]?[a-z0-9]){11,30})" STOP ")[a-z]", is_iban },
    { KIND(CARD_NUMBER), { .digits = 13 },
      "(?<![0-9])(?=([2-6][0-9]{3}(?:[ .-]{0,3}[0-9]){9,15})(?![0-9]))[0-9]", is_card },

    { KIND(BANK_ACCOUNT), { .digits = 5 },
      START "(?:iban|routing|sort code|bsb|(?:bank|checking|savings) account|kontonummer)" IS VALUE,
      is_unusual },
    { KIND(PASSPORT_NUMBER), { .digits = 5 },
      "(?:passport|pasaporte|passeport|reisepass|passaporto|passaporte|paspoort|паспорт)"
      "(?:nummer)?" IS VALUE, is_unusual },
    { KIND(ID_NUMBER), { .digits = 5 },
      START "(?:ssn|social security|national (?:insurance|id|identity)|tax(?:payer)? id|itin|nhs|"
      "medicare|driv(?:er'?s?|ing) licen[cs]e|id card|dni|nie|nif|cpf|curp|bsn|pesel|aadhaar|"
      "steuer-?id|personnummer|codice fiscale)" IS VALUE, is_unusual },
    { KIND(ID_NUMBER), { .digits = 6 },
      START "(?:[0-9]{3}[ -][0-9]{2}[ -][0-9]{4}|"            /* the United States */
      "[a-ceghj-pr-tw-z]{2} ?(?:[0-9]{2} ?){3}[a-d]|"         /* Britain */
      "[0-9xyz][0-9]{7}-?[a-hj-np-tv-z]|"                     /* Spain */
      "[0-9]{3}\\.[0-9]{3}\\.[0-9]{3}-[0-9]{2}|"              /* Brazil */
      "[a-z]{6}[0-9]{2}[a-t][0-9]{2}[a-z][0-9]{3}[a-z]|"      /* Italy */
      "[a-z]{4}[0-9]{6}[hm][a-z]{5}[a-z0-9][0-9]|"            /* Mexico */
      "[0-9]{6}" YEAR "[01][0-9]{6}[0-9x]|"                   /* China */
      "[0-9]{2}[01][0-9][0-3][0-9]-(?:[0-9]{4}|[0-9]{7}))"    /* Sweden, Korea */
      STOP, NULL },

    { KIND(EMAIL_ADDRESS), { .sign = "@" },
      "(?<![\\w.+-])[\\w.+-]{1,64}+(?:@| @ )[\\w-]{1,63}(?:\\.[\\w-]{1,63}){0,4}\\.\\pL{2,20}",
      is_email },
    { KIND(EMAIL_ADDRESS), { .sign = "@| at |[(\\[]at" },
      "(?<![\\w.+-])[\\w.+-]{1,64}+(?: dot \\w{1,30}){0,2}"
      "(?: ?[(\\[]at[)\\]] ?[\\w-]{1,63}\\.\\pL{2,20}|"
      "(?: at | ?[(\\[]at[)\\]] ?|@)[\\w-]{1,63}(?:(?: dot | ?[(\\[]dot[)\\]] ?)\\w{2,20}){1,3}|"
      " at (?:gmail|outlook|hotmail|yahoo|icloud|proton)\\.\\pL{2,3})", NULL },

    { KIND(PHONE_NUMBER), { .digits = 7 },
      START "(?:phone|telephone|tel|mobile|cell|fax|whatsapp|"
      "(?:call|text|reach)(?: me| us| him| her)?(?: at| on)?|tel[eé]fono?|t[eé]l[eé]phone)" IS
      "(\\+?\\(?[0-9](?:[ .()-]{0,2}[0-9]){6,14})" STOP, is_phone },
    { KIND(PHONE_NUMBER), { .digits = 9 },
      "(?<![a-z0-9+-])(?:\\+[1-9](?:[ .()-]{0,2}[0-9]){7,14}|"
      "(?:1[ .-])?(?:\\([2-9][0-9]{2}\\) ?|[2-9][0-9]{2}[ .-])[0-9]{3}[ .-][0-9]{4}|"
      "\\(?0[1-9][0-9]{0,3}\\)?(?:[ ./-][0-9]{2,8}){1,4})(?![a-z0-9]|[ -][0-9])",
      is_unlabelled_phone },

    { KIND(STREET_ADDRESS), { .digits = 1 },
      "(?<![\\w$€£.,/-])[0-9]{1,5}[a-z]?,? "
      "(?:" NOT_A_NAME "(?:\\pL[\\pL'.-]{0,20}|[0-9]{1,3}(?:st|nd|rd|th)) ){1,3}"
      "(?:street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|terrace|crescent|"
      "parkway|highway|circle|mews|"
      "(?:way|place|close|square|gardens|trail|loop)(?=[,.]|$| in\\b))\\b"
      "(?! (?:bikes?|trips?|tires?|cars?|parking|food|lights?|maps?|cases?|fees?|tests?)\\b)",
      is_address },
    { KIND(STREET_ADDRESS), { .digits = 1, .sign = " [0-9]|[0-9],? " },
      START "\\b(?:p\\.? ?o\\.? box [0-9]{1,6}|"
      "(?=\\pL{1,32}+\\.? [0-9])" /* a quick test, before each length of a name is tried */
      "(?:\\pL{0,24}(?:stra(?:ß|ss)e|str\\.|gasse|allee)|"
      "\\pL{3,24}(?:weg|platz|straat|laan|gracht|gatan|vägen|vej)) [0-9]{1,4}[a-z]?|"
      "[0-9]{1,4},? (?:rue|avenue de|boulevard de|chemin|impasse|allée)\\pL{0,2} "
      "(?:(?:de|du|des|la|le) ){0,2}[\\pL'-]{2,24}|"
      "(?:calle|avenida|paseo|rua|travessa|viale|piazza|ulica|улица|ул\\.|"
      "via(?= (?:d[ei]l?l?[aeo]?|san|roma)\\b)) (?:[\\pL'-]{1,20},? ){1,4}[0-9]{1,4})\\b",
      is_address },
};

static const struct rule other_identifiers[] = {
    { KIND(ID_NUMBER), { .digits = 5 },
      START "(?:[a-z]{1,6}-?)?[0-9]" MORE_OF_A_VALUE "{4,60}+", is_labelled },
    { KIND(ID_NUMBER), { .digits = 5 },
      START "(?:[a-z]{1,8}-?)?[0-9](?:[a-z0-9]|[./-](?=[a-z0-9])){4,60}+", is_long },
    { KIND(ID_NUMBER), { .digits = 5 },
      START "(?<![0-9][./:-])[0-9]{1,6}(?: [0-9]{1,6}){1,20}+(?![./:-][0-9])", is_long },
};
// clang-format on

static void apply(struct scan *scan, const struct view *view, const struct rule *rule)
{
    struct view_search search = { view, rule->pattern, .needs = rule->needs };
    while (view_next(&search)) {
        const struct slice *group = search.match.group;
        struct candidate found = { buf_slice(&view->text), group[group[1].len > 0], scan->typed };
        if (count_digits(found.value) >= rule->needs.digits &&
            (rule->holds == NULL || rule->holds(&found)))
            scan_flag(scan, rule->kind, view_origin(view, found.value), "", view->disguise);
    }
}

void flag_known_forms(struct scan *scan, const struct view *view)
{
    for (size_t i = 0; i < COUNT(known_forms); i++)
        apply(scan, view, &known_forms[i]);
}

void flag_other_identifiers(struct scan *scan, const struct view *view)
{
    for (size_t i = 0; i < COUNT(other_identifiers); i++)
        apply(scan, view, &other_identifiers[i]);
}
