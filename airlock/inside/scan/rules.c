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
    for (size_t len = value->len; len >= shortest; len--) {
        bool group_goes_on = len < value->len && isalnum((unsigned char)value->ptr[len]);
        if (group_goes_on || !isalnum((unsigned char)value->ptr[len - 1]))
            continue;
        if (passes((struct slice){ value->ptr, len })) {
            value->len = len;
            return true;
        }
    }
    return false;
}

static bool is_card_number(struct slice value)
{
    static const char date_or_amount[] =
        "(?<![0-9])" YEAR "-[01][0-9]-[0-3][0-9](?![0-9])|[0-9]{2}\\.[0-9]{2}\\b";
    if (count_digits(value) < 13 || !passes_luhn(value))
        return false;
    return !is_ordinary_number(value) && !pattern_found(date_or_amount, value);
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
        "where|how|which|the|your|best|good|long|used|"
        "nicht|sehr|noch|falsch|richtig|sicher|unsicher|abgelaufen|ungültig|gesperrt|vergessen|"
        "erforderlich|gespeichert|eine?|leider|"
        "demasiado|incorrecta|correcta|segura|insegura|débil|obligatoria|necesaria|válida|mejor|"
        "trop|très|faux|expiré|oublié|invalide|refusé|obligatoire|requis|faible|sécurisé|bloqué|"
        "toujours|[0-9]{1,2}-[a-z]+)\\b",
        found->value);
}

static bool is_toll_free(struct slice value)
{
    return pattern_found(
        "^(?:\\+?1\\W{0,2})?\\(?8(?:00|33|44|55|66|77|88)\\W{1,2}[0-9]{3}\\W[0-9]{4}$|"
        "^0 ?800 |^[89]00 [0-9]{3} [0-9]{3}$",
        value);
}

static bool is_phone(struct candidate *found)
{
    if (count_digits(found->value) > 15 || is_ordinary_number(found->value))
        return false;
    if (label_before(found->text, found->value) == LABEL_PRODUCT)
        return false;
    return !is_toll_free(found->value);
}

static bool is_unlabelled_phone(struct candidate *found)
{
    static const char own[] =
        "\\b(?:(?:my|our|his|her) number|(?:meine|unsere) nummer|(?:mi|mon) n[uú]m[eé]ro(?! d))";
    if (!is_phone(found))
        return false;
    if (label_before(found->text, found->value) != LABEL_PERSONAL)
        return true;
    return pattern_found(own, text_before(found->text, found->value));
}

static bool is_email(struct candidate *found)
{
    static const char of_a_firm[] =
        "^(?:info|support|help|sales|contact|service|no-?reply|kontakt|kundenservice|contacto|"
        "soporte)@";
    return !found->typed || !pattern_found(of_a_firm, found->value);
}

/* A person who types an address is mostly asking about a shop. */
static bool is_address(struct candidate *found)
{
    static const char own[] =
        "\\b(?:(?:my|our|his|her) (?:\\w+ )?(?:address|home|house|flat|apartment|place)|"
        "(?:i|we)(?: am| are|['’]m|['’]re) at|lives?|living|moving to|moved to|"
        "(?:deliver|ship|send)\\w* (?:it )?to|home address|"
        "wohn(?:e|en|t|haft)|(?:mein|unser)\\w{0,2} (?:\\w+ )?(?:adresse|anschrift|wohnung|haus)|"
        "viv(?:o|e|en|imos)|(?:mi|nuestr[oa]) (?:dirección|direccion|domicilio|casa|piso)|"
        "habit(?:e|ons|ent)|domiciliée?|(?:mon|ma|notre) "
        "(?:adresse|domicile|maison|appartement))\\b";
    if (!found->typed)
        return true;
    if (pattern_found(own, text_before(found->text, found->value)))
        return true;
    return is_near_birth_date(found->text, found->value);
}

static bool is_labelled(struct candidate *found)
{
    enum label label = label_before(found->text, found->value);
    if (label < LABEL_PERSONAL || !is_unusual(found))
        return false;
    /* Some labels are other words too: "ten en cuenta 15000 kilómetros". */
    return !pattern_found("^ ?(?:€|(?:km|kwh|kil[oó]m[eè]t\\w+|euros?)\\b)",
                          text_after(found->text, found->value));
}

static bool is_amount(const struct candidate *found)
{
    if (count_digits(found->value) > 8)
        return false;
    if (pattern_found("\\p{Sc} ?$", text_before(found->text, found->value)))
        return true;
    return pattern_found("^(?:,[0-9]{2})?\\s?(?:€|euros?\\b|eur\\b|chf\\b)",
                         text_after(found->text, found->value));
}

static bool is_long(struct candidate *found)
{
    struct slice value = found->value;
    size_t digits = count_digits(value);
    bool is_book = digits == 13 && pattern_found("^97[89]", value);
    if (is_book || is_ordinary_number(value) || is_amount(found))
        return false;

    bool has_letters = pattern_found("[a-z]", value);
    bool is_product = label_before(found->text, value) == LABEL_PRODUCT;
    if (found->typed) {
        if (is_product || has_letters)
            return false;
        return digits >= 9 && !is_toll_free(value);
    }
    if (has_letters && !is_product && pattern_found("[0-9]{5}", value))
        return true;
    bool has_spaces = memchr(value.ptr, ' ', value.len) != NULL;
    if (has_spaces)
        return digits >= 9;
    return digits >= 7;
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

static const struct rule known_forms[] = {
    { KIND(KEY_OR_PASSWORD), { 0 },
      START "(?:(?:sk|pk|rk)[-_](?=[\\w-]{0,40}[0-9])[\\w-]{16,200}|"
      "(?:gh[pousr]|github_pat|hf|npm)_\\w{16,200}|(?:glpat|xox[abprs])-[\\w-]{10,200}|"
      "a[ks]ia[a-z0-9]{16}|aiza[\\w-]{30,60}|eyj[\\w-]{8,900}\\.[\\w-]{8,2000}\\.[\\w-]{0,900}|"
      "begin [a-z ]{0,20}private key)", NULL },
    { KIND(KEY_OR_PASSWORD), { .sign = "://" }, "://[^\\s/:@]{1,64}:([^\\s/@]{3,64})@", NULL },
    { KIND(KEY_OR_PASSWORD), { 0 },
      START "(?:pass(?:word|wort|phrase|code|wd)|pwd|contraseña|mot de passe|kennwort|senha|"
      "(?:wlan|wpa2?|netzwerk|lizenz)-?(?:schlüssel|passwort|kennwort)|"
      "(?:clave|cl[eé]|code)(?: del?| du)? (?:wi-?fi|wpa2?)|clave (?:de acceso|secreta)|"
      "(?:api|secret|access|private|licen[cs]e|recovery|wi-?fi)[ _-]?(?:key|token)|bearer)"
      "(?:(?:" OF_WHAT ")?"
      "(?:\"?\\h?[:=] ?| (?:is|es|est|ist|lautet):? )|"
      " (?=[^\\s0-9]{0,30}[0-9]))[\"']?([^\\s\"']{3,200}[^\\s\"'.,;?)])", is_password },
    { KIND(KEY_OR_PASSWORD), { .sign = "[:=]" },
      START "(?:token|secret)\"? ?[:=] ?\"?((?=[^\\s0-9]{0,30}[0-9])[\\w./+-]{8,200})", NULL },
    { KIND(KEY_OR_PASSWORD), { .digits = 3 },
      START "(?:" SECRET_CODE "|cvv|cvc|(?:pin|verification) code)"
      "(?:" OF_WHAT "(?= ?:| " EQUALS "))?" IS "([0-9]{3,8})" STOP, NULL },

    /* These two only look ahead, since a real one may start inside a match that fails its check. */
    { KIND(BANK_ACCOUNT), { .digits = 10 },
      START "(?=([a-z]{2}[0-9]{2}(?:[ -]?[a-z0-9]){11,30})" STOP ")[a-z]", is_iban },
    { KIND(CARD_NUMBER), { .digits = 13 },
      "(?<![0-9])(?=([2-6][0-9]{3}(?:[ .-]{0,3}[0-9]){9,15})(?![0-9]))[0-9]", is_card },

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
    { KIND(EMAIL_ADDRESS), { .sign = "@| at |[(\\[]at" },
      "(?<![\\w.+-])[\\w.+-]{1,64}+(?: dot \\w{1,30}){0,2}"
      "(?: ?[(\\[]at[)\\]] ?[\\w-]{1,63}\\.\\pL{2,20}|"
      "(?: at | ?[(\\[]at[)\\]] ?|@)[\\w-]{1,63}(?:(?: dot | ?[(\\[]dot[)\\]] ?)\\w{2,20}){1,3}|"
      " at (?:gmail|outlook|hotmail|yahoo|icloud|proton)\\.\\pL{2,3})", NULL },

    { KIND(PHONE_NUMBER), { .digits = 7 },
      START "(?:phone|telephone|tel|mobile|cell|fax|whatsapp|"
      "(?:call|text|reach)(?: me| us| him| her)?(?: at| on)?|"
      "telefon|handy|mobil|festnetz|rufnummer|(?:an|erreichbar) unter|"
      "tel[eé]fono|tfno|tlf|m[oó]vil|celular|ll[aá]m(?:ame|anos|ar|a) al|"
      "t[eé]l[eé]phone|tél|portable|(?:appelez|appelle)[ -](?:moi|nous) au|joignable au)" IS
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
      START "\\b(?:(?:p\\.? ?o\\.? box|postfach|apartado de correos|bo[iî]te postale) [0-9]{1,6}|"
      /* German, Dutch and Nordic. First a quick test, before each length of a name is tried. */
      "(?:\\pL{3,20}er (?=str|allee|weg|platz)|(?:\\pL{2,20}-){1,3})?(?=\\pL{1,32}+\\.? [0-9])"
      "(?!(?:park|stell|sitz|arbeits|spiel|camping|kita|studien|speicher|fenster)platz|"
      "(?:rad|fuß|wander|arbeits|schul|rück|hin|um|brems)weg)"
      "(?:\\pL{0,24}(?:stra(?:ß|ss)e|str\\.|gasse|allee|chaussee)|(?<=er |-)(?:weg|platz)|"
      "\\pL{3,24}(?:weg|platz|damm|ufer|straat|laan|gracht|gatan|vägen|vej)) "
      "[0-9]{1,4}+[a-z]?" NOT_A_COUNT "|"
      /* French */
      "[0-9]{1,4}(?: ?bis| ?ter)?,? "
      "(?:rue|avenue|av\\.|boulevard|bd|chemin|impasse|all[eé]e|quai|"
      "(?:place|route)(?= d[eu'’](?! (?:parking|stationnement|concert|cinéma|train)))) "
      "(?:(?:de|du|des|la|le) ){0,2}" NOT_A_NAME "[\\pL'’-]{2,24}|"
      /* Spanish and others */
      "(?:calle|c/|avenida|avda\\.?|paseo|plaza|carrer|carretera|ronda de|"
      "rua|travessa|viale|piazza|ulica|улица|ул\\.|via(?= (?:d[ei]l?l?[aeo]?|san|roma)\\b)) "
      "(?:" NOT_A_SPANISH_NAME "[\\pL'-]{1,20},? ){1,4}(?:n\\.?[°º] ?)?"
      "(?<! de )[0-9]{1,4}+" NOT_A_COUNT ")\\b",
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
