#include "airlock/inside/scan/labels.h"

#include "airlock/inside/common/ascii.h"
#include "airlock/inside/common/pattern.h"

enum { CONTEXT_BYTES = 48, AMOUNT_DIGITS_MAX = 6 };

bool is_inside_character(const char *byte)
{
    return (*byte & 0xC0) == 0x80;
}

struct slice text_before(struct slice text, struct slice value)
{
    const char *start = text.ptr;
    if (value.ptr - text.ptr > CONTEXT_BYTES)
        start = value.ptr - CONTEXT_BYTES;
    while (is_inside_character(start))
        start++;
    return (struct slice){ start, (size_t)(value.ptr - start) };
}

struct slice text_after(struct slice text, struct slice value)
{
    struct slice after = slice_skip(text, (size_t)(value.ptr - text.ptr) + value.len);
    if (after.len <= CONTEXT_BYTES)
        return after;
    after.len = CONTEXT_BYTES;
    while (is_inside_character(after.ptr + after.len))
        after.len--;
    return after;
}

// clang-format off
#define CENTURY "(?:1[0-9]|20)"
#define DATE \
    "(?:" CENTURY "[0-9]{2}[-/.][01]?[0-9][-/.][0-3]?[0-9]|" \
    "[0-3]?[0-9][-/.][0-3]?[0-9][-/.]" CENTURY "?[0-9]{2})"

/* Each list is in English, then German, Spanish and French. */
#define SECRET "\\b(?:" SECRET_CODE "|passcode|password|passwort|kennwort|contraseña|mot de passe)"
static const char secret[] = SECRET "(?: code)?" IS "$";
static const char product[] =
    "\\b(?:model|part|item|product|error|fault|error code|version|update|isbn|isbn-1[03]|ean|upc|"
    "sku|iso|iec|din|rfc|form|flight|zip|zip code|postal code|postcode|"
    "modell[eo]?|typ|artikel|art\\.|teile?|ersatzteil|produkt|fehler|fehlercode|formular|flug|zug|"
    "pzn|plz|postleitzahl|"
    "modelo|art[ií]culo|producto|pieza|versión|vuelo|tren|c[oó]digo postal|"
    "mod[eè]le|article|produit|pi[eè]ce|erreur|formulaire|cerfa|vol|code postal)" IS "$";
static const char personal[] =
    "(?:\\b(?:account|acct|policy|member|membership|customer|client|patient|record|mrn|pupil|"
    "student|employee|claim|case|loan|serial|s/n|vin|chip|microchip|invoice|order|quote|booking|"
    "reservation|confirmation|reference|ref|tracking|contract|licen[cs]e|plate|card|meter|"
    "prescription|rx|"
    "konto|vertrag|police|versicherungsschein|kunde|mitglied|aktenzeichen|kennzeichen|rechnung|"
    "bestellung|auftrag|buchung|buchungscode|darlehen|zähler|karte|"
    "p[oó]liza|cuenta|contrato|cliente|soci[oa]|afiliad[oa]|afiliación|paciente|expediente|"
    "siniestro|factura|pedido|reserva|localizador|referencia|matr[ií]cula|bastidor|de serie|"
    "pr[eé]stamo|tarjeta|contador|"
    "compte|contrat|police d['’]assurance|adh[eé]rent|assur[eé]|allocataire|dossier|sinistre|"
    "facture|commande|réservation|référence|réf|matricule|immatriculation|de série|prêt|carte|"
    "compteur)\\b|"
    "\\b" NUMBERED "|(?<=\\pL{3})(?:nummer|nr)|#|番号|номер)" IS "$";
/* After one of these, a short number is an amount: "Loan 312450". */
static const char priced[] =
    "\\b(?:loan|quote|order|invoice|claim|meter|card|contract|"
    "darlehen|rechnung|auftrag|bestellung|zähler|"
    "pr[eé]stamo|factura|pedido|contador|"
    "prêt|facture|commande|compteur)(?: " EQUALS "| ?:)? $";
/* But not after "número de factura". */
static const char number_of[] = "\\b" NUMBERED "\\.? de \\pL{1,12}" IS "$";

static const char ordinary[] =
    "^(?:" DATE "(?:[ t][0-9]{1,2}(?:[:.]?[0-9]{2}){0,2}z?|[ /-]" DATE ")?|"
    YEAR "(?:[ /-]" YEAR ")+|" YEAR "[/-][0-9]{2}|"                    /* 2026/27 */
    "[1-9][0-9]{0,3}0{3,9}|[1-9][0-9]{0,2}(?:[ .][0-9]{3}){0,2}[ .]000|" /* 120000, 120 000 */
    "[0-9]{1,6}\\.[0-9]{1,3}|"                                         /* 1487.20 */
    "[0-9]{1,4}\\.[0-9]{1,3}-[0-9]{1,4}\\.[0-9]{1,3}|"                 /* 12.5-15.5 */
    "[0-9]{1,5}[05][ /-][0-9]{1,6}0(?:-?[a-z]{1,6})?|"                 /* 1500-2000rpm */
    "[0-9]{1,4}(?:[x/][0-9]{1,4}){1,3}[a-z]{0,2}[0-9]{0,2}|"           /* 225/65R17 */
    "(?:[0-9]{1,4}|[0-9]{1,4}00)(?:\\.[0-9]{1,2})?-?[a-z]{1,12}(?:[-/][a-z]{1,12}){0,2})$";
// clang-format on

bool is_labelled_secret(struct slice text, struct slice value)
{
    return pattern_found(secret, text_before(text, value));
}

enum label label_before(struct slice text, struct slice value)
{
    struct slice before = text_before(text, value);
    if (is_labelled_secret(text, value))
        return LABEL_SECRET;
    if (pattern_found(product, before))
        return LABEL_PRODUCT;
    bool is_short_number = value.len <= AMOUNT_DIGITS_MAX && count_digits(value) == value.len;
    if (is_short_number && pattern_found(priced, before) && !pattern_found(number_of, before))
        return LABEL_NONE;
    if (pattern_found(personal, before))
        return LABEL_PERSONAL;
    return LABEL_NONE;
}

bool names_a_secret(struct slice text)
{
    static const char anywhere[] = SECRET;
    return pattern_found(anywhere, text);
}

bool is_ordinary_number(struct slice value)
{
    return pattern_found(ordinary, value);
}
