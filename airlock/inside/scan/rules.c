#include "airlock/inside/scan/rules.h"

#include "airlock/inside/common/ascii.h"
#include "airlock/inside/scan/checks.h"
#include "airlock/inside/scan/labels.h"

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
/* What a secret opens: "the PIN of my bank card is". */
#define OF_WHAT \
    " (?:for|of|on|to|für|fürs|vom|von|zum|zur|de[rs]|(?:mein|unser)e[rs]|del?|para|du|pour)" \
    "(?: \\pL[\\w'’-]{0,24}){1,3}?"
#define NOT_A_NAME \
    "(?!(?:minutes?|mins?|hours?|days?|nights?|weeks?|months?|years?|miles?|km|feet|foot|meters?|" \
    "blocks?|stars?|people|adults|the|an?|of|to|in|on|at|for|from|and|or|with|per|by|wheel|" \
    "[gt]b|best|good|cheap|different|hard|test|scenic|tennis|lane|food|claims|flash|bis|ter)\\b)"
/* "Una calle tranquila para 2 adultos" and "Radweg 20 km" are no addresses. */
#define NOT_A_SPANISH_NAME \
    "(?!(?:para|por|con|sin|en|a|al|y|o|que|una?|unos|es|tiene|hasta|desde|garaje|aparcamiento|" \
    "parking|for|in|on|at|to|from|with|and)\\b)"
#define NOT_A_COUNT \
    "(?![.,:][0-9]| ?[€%]| (?:k?m|min\\w*|meter|metros|kilómetros|kilometer|stunden?|horas?|tage|" \
    "días|uhr|euros?|personen|personas|estrellas)\\b)"

/* Each kind of street address, as its country writes it. */
#define POST_BOX \
    "(?:p\\.? ?o\\.? box|postfach|apartado de correos|bo[iî]te postale) [0-9]{1,6}"
/* Lindenstraße 12, and the like in Dutch and Nordic languages. A quick test for a number comes
 * first, before each length of a name is tried. A Parkplatz or a Radweg is no street. */
#define GERMAN_STREET \
    "(?:\\pL{3,20}er (?=str|allee|weg|platz)|(?:\\pL{2,20}-){1,3})?(?=\\pL{1,32}+\\.? [0-9])" \
    "(?!(?:park|stell|sitz|arbeits|spiel|camping|kita|studien|speicher|fenster)platz|" \
    "(?:rad|fuß|wander|arbeits|schul|rück|hin|um|brems)weg)" \
    "(?:\\pL{0,24}(?:stra(?:ß|ss)e|str\\.|gasse|allee|chaussee)|(?<=er |-)(?:weg|platz)|" \
    "\\pL{3,24}(?:weg|platz|damm|ufer|straat|laan|gracht|gatan|vägen|vej)) " \
    "[0-9]{1,4}+[a-z]?" NOT_A_COUNT
/* 12 bis, rue de la Paix */
#define FRENCH_STREET \
    "[0-9]{1,4}(?: ?bis| ?ter)?,? " \
    "(?:rue|avenue|av\\.|boulevard|bd|chemin|impasse|all[eé]e|quai|" \
    "(?:place|route)(?= d[eu'’](?! (?:parking|stationnement|concert|cinéma|train)))) " \
    "(?:(?:de|du|des|la|le) ){0,2}" NOT_A_NAME "[\\pL'’-]{2,24}"
/* Calle Mayor, 12, and the like in Portuguese, Italian, Polish and Russian. */
#define SPANISH_STREET \
    "(?:calle|c/|avenida|avda\\.?|paseo|plaza|carrer|carretera|ronda de|" \
    "rua|travessa|viale|piazza|ulica|улица|ул\\.|via(?= (?:d[ei]l?l?[aeo]?|san|roma)\\b)) " \
    "(?:" NOT_A_SPANISH_NAME "[\\pL'-]{1,20},? ){1,4}(?:n\\.?[°º] ?)?" \
    "(?<! de )[0-9]{1,4}+" NOT_A_COUNT

static const struct rule known_forms[] = {
    /* The keys of well-known services, by how they start; a JSON web token; a key file. */
    { KIND(KEY_OR_PASSWORD), { 0 },
      START "(?:(?:sk|pk|rk)[-_](?=[\\w-]{0,40}[0-9])[\\w-]{16,200}|"
      "(?:gh[pousr]|github_pat|hf|npm)_\\w{16,200}|(?:glpat|xox[abprs])-[\\w-]{10,200}|"
      "a[ks]ia[a-z0-9]{16}|aiza[\\w-]{30,60}|eyj[\\w-]{8,900}\\.[\\w-]{8,2000}\\.[\\w-]{0,900}|"
      "begin [a-z ]{0,20}private key)", NULL },
    /* https://ann:hunter2@example.org */
    { KIND(KEY_OR_PASSWORD), { .sign = "://" }, "://[^\\s/:@]{1,64}:([^\\s/@]{3,64})@", NULL },
    /* "The password for the router is hunter". With no "is" or colon, it must hold a digit. */
    { KIND(KEY_OR_PASSWORD), { 0 },
      START "(?:pass(?:word|wort|phrase|code|wd)|pwd|contraseña|mot de passe|kennwort|senha|"
      "(?:wlan|wpa2?|netzwerk|lizenz)-?(?:schlüssel|passwort|kennwort)|"
      "(?:clave|cl[eé]|code)(?: del?| du)? (?:wi-?fi|wpa2?)|clave (?:de acceso|secreta)|"
      "(?:api|secret|access|private|licen[cs]e|recovery|wi-?fi)[ _-]?(?:key|token)|bearer)"
      "(?:(?:" OF_WHAT ")?"
      "(?:\"?\\h?[:=] ?| (?:is|es|est|ist|lautet):? )|"
      " (?=[^\\s0-9]{0,30}[0-9]))[\"']?([^\\s\"']{3,200}[^\\s\"'.,;?)])", is_password },
    /* token=9f8a7b6c5d */
    { KIND(KEY_OR_PASSWORD), { .sign = "[:=]" },
      START "(?:token|secret)\"? ?[:=] ?\"?((?=[^\\s0-9]{0,30}[0-9])[\\w./+-]{8,200})", NULL },
    /* "Wifi: purple-galah-2291", as a list of passwords has it. Not a model, an address or a speed. */
    { KIND(KEY_OR_PASSWORD), { .digits = 1, .sign = "[:=]" },
      START "(?:wi-?fi|wlan|log-?in|pw) ?[:=] ?((?=[^\\s0-9]{0,30}[0-9])(?=\\S{0,30}\\pL{4})"
      "\\pL[^\\s@/.,;]{7,64}+)(?![@/]|\\.\\S)", NULL },
    /* "The PIN of my bank card is 4821" */
    { KIND(KEY_OR_PASSWORD), { .digits = 3 },
      START "(?:" SECRET_CODE "|cvv|cvc|(?:pin|verification) code)"
      "(?:" OF_WHAT "(?= ?:| " EQUALS "))?" IS "([0-9]{3,8})" STOP, NULL },

    /* These two only look ahead, since a real one may start inside a match that fails its check. */
    { KIND(BANK_ACCOUNT), { .digits = 10 },
      START "(?=([a-z]{2}[0-9]{2}(?:[ -]?[a-z0-9]){11,30})" STOP ")[a-z]", is_iban },
    { KIND(CARD_NUMBER), { .digits = 13 },
      "(?<![0-9])(?=([2-6][0-9]{3}(?:[ .-]{0,3}[0-9]){9,15})(?![0-9]))[0-9]", is_card },

    /* A number after a word that says what it is. */
    { KIND(BANK_ACCOUNT), { .digits = 5 },
      START "(?:iban|routing|sort code|bsb|(?:bank|checking|savings) account|"
      "konto-?(?:nummer|nr)|girokonto|sparkonto|bankkonto|bankleitzahl|blz|"
      "cuenta (?:bancaria|corriente|de ahorros?)|n[uú]mero de cuenta|"
      "rib|compte (?:bancaire|courant)|num[eé]ro de compte)" IS VALUE, is_unusual },
    { KIND(PASSPORT_NUMBER), { .digits = 5 },
      "(?:passport|pasaporte|passeport|reisepass|passaporto|passaporte|paspoort|паспорт|"
      "\\bpass(?=-?(?:nummer|nr)))" IS VALUE, is_unusual },
    { KIND(ID_NUMBER), { .digits = 5 },
      START "(?:ssn|social security|national (?:insurance|id|identity)|tax(?:payer)? id|itin|nhs|"
      "medicare|driv(?:er'?s?|ing) licen[cs]e|id card|"
      "steuer-?(?:id|identifikations|(?=nummer|nr))|(?:personal)?ausweis|führerschein|"
      "(?:sozial|renten|kranken)versicherungs|(?:kranken)?versicherten|"
      "dni|nie|nif|curp|seguridad social|tarjeta sanitaria|(?:carn[eé]t?|permiso) de conducir|"
      "s[eé]curit[eé] sociale|s[eé]cu|num[eé]ro fiscal|carte (?:vitale|d['’]identit[eé])|"
      "permis de conduire|"
      "cpf|bsn|pesel|aadhaar|personnummer|codice fiscale)" IS VALUE, is_unusual },
    /* National numbers, by their shape alone. */
    { KIND(ID_NUMBER), { .digits = 6 },
      START "(?:[0-9]{3}[ -][0-9]{2}[ -][0-9]{4}|"            /* the United States */
      "[a-ceghj-pr-tw-z]{2} ?(?:[0-9]{2} ?){3}[a-d]|"         /* Britain */
      "[0-9xyz][0-9]{7}-?[a-hj-np-tv-z]|"                     /* Spain */
      "[0-9]{2} ?[0-3][0-9][01][0-9]{3} ?[a-z] ?[0-9]{3}|"    /* Germany */
      "[12] [0-9]{2} [01][0-9] [0-9][0-9ab] [0-9]{3} [0-9]{3}(?: [0-9]{2})?|" /* France */
      "[0-9]{3}\\.[0-9]{3}\\.[0-9]{3}-[0-9]{2}|"              /* Brazil */
      "[a-z]{6}[0-9]{2}[a-t][0-9]{2}[a-z][0-9]{3}[a-z]|"      /* Italy */
      "[a-z]{4}[0-9]{6}[hm][a-z]{5}[a-z0-9][0-9]|"            /* Mexico */
      "[0-9]{6}" YEAR "[01][0-9]{6}[0-9x]|"                   /* China */
      "[0-9]{2}[01][0-9][0-3][0-9]-(?:[0-9]{4}|[0-9]{7}))"    /* Sweden, Korea */
      STOP, NULL },

    { KIND(EMAIL_ADDRESS), { .sign = "@" },
      "(?<![\\w.+-])[\\w.+-]{1,64}+(?:@| @ )[\\w-]{1,63}(?:\\.[\\w-]{1,63}){0,4}\\.\\pL{2,20}",
      is_email },
    /* ann(at)example.org  ann at example dot org  ann at gmail.com */
    { KIND(EMAIL_ADDRESS), { .sign = "@| at |[(\\[]at" },
      "(?<![\\w.+-])[\\w.+-]{1,64}+(?: dot \\w{1,30}){0,2}"
      "(?: ?[(\\[]at[)\\]] ?[\\w-]{1,63}\\.\\pL{2,20}|"
      "(?: at | ?[(\\[]at[)\\]] ?|@)[\\w-]{1,63}(?:(?: dot | ?[(\\[]dot[)\\]] ?)\\w{2,20}){1,3}|"
      " at (?:gmail|outlook|hotmail|yahoo|icloud|proton)\\.\\pL{2,3})", NULL },

    /* "Call me on 555 0142" */
    { KIND(PHONE_NUMBER), { .digits = 7 },
      START "(?:phone|telephone|tel|mobile|cell|fax|whatsapp|"
      "(?:call|text|reach)(?: me| us| him| her)?(?: at| on)?|"
      "telefon|handy|mobil|festnetz|rufnummer|(?:an|erreichbar) unter|"
      "tel[eé]fono|tfno|tlf|m[oó]vil|celular|ll[aá]m(?:ame|anos|ar|a) al|"
      "t[eé]l[eé]phone|tél|portable|(?:appelez|appelle)[ -](?:moi|nous) au|joignable au)" IS
      "(\\+?\\(?[0-9](?:[ .()-]{0,2}[0-9]){6,14})" STOP, is_phone },
    /* By shape alone: +44 20 7946 0000  (503) 555-0142  020 7946 0000 */
    { KIND(PHONE_NUMBER), { .digits = 9 },
      "(?<![a-z0-9+-])(?:\\+[1-9](?:[ .()-]{0,2}[0-9]){7,14}|"
      "(?:1[ .-])?(?:\\([2-9][0-9]{2}\\) ?|[2-9][0-9]{2}[ .-])[0-9]{3}[ .-][0-9]{4}|"
      "\\(?0[1-9][0-9]{0,3}\\)?(?:[ ./-][0-9]{2,8}){1,4})(?![a-z0-9]|[ -][0-9])",
      is_unlabelled_phone },

    /* 12 Elm Street (but not "2 good road bikes") */
    { KIND(STREET_ADDRESS), { .digits = 1 },
      "(?<![\\w$€£.,/-])[0-9]{1,5}[a-z]?,? "
      "(?:" NOT_A_NAME "(?:\\pL[\\pL'.-]{0,20}|[0-9]{1,3}(?:st|nd|rd|th)) ){1,3}"
      "(?:street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|terrace|crescent|"
      "parkway|highway|circle|mews|"
      "(?:way|place|close|square|gardens|trail|loop)(?=[,.]|$| in\\b))\\b"
      "(?! (?:bikes?|trips?|tires?|cars?|parking|food|lights?|maps?|cases?|fees?|tests?)\\b)",
      is_address },
    { KIND(STREET_ADDRESS), { .digits = 1, .sign = " [0-9]|[0-9],? " },
      START "\\b(?:" POST_BOX "|" GERMAN_STREET "|" FRENCH_STREET "|" SPANISH_STREET ")\\b",
      is_address },
};

/* What is left once the known forms and the copies are flagged: a labelled number, a long one, and
 * a long one in groups. */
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
        struct candidate found = { buf_slice(&view->text), group[0], scan->typed };
        if (group[1].len > 0)
            found.value = group[1];
        if (count_digits(found.value) < rule->needs.digits)
            continue;
        if (rule->holds != NULL && !rule->holds(&found))
            continue;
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
