#include "airlock/inside/scan/checks.h"

#include <ctype.h>
#include <string.h>

#include "airlock/inside/common/ascii.h"
#include "airlock/inside/common/codes.h"
#include "airlock/inside/scan/labels.h"
#include "airlock/inside/scan/rules.h"

enum { IBAN_MIN = 15 }; /* letters and digits */
/* Digits. */
enum { CARD_MIN = 13, IBAN_DIGITS_MIN = 10, PHONE_MAX = 15, AMOUNT_MAX = 8, ISBN = 13 };
/* Digits too. More are needed where the person typed them, or where spaces part them. */
enum { LONG_NUMBER = 7, VERY_LONG_NUMBER = 9 };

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
    if (count_digits(value) < CARD_MIN || !passes_luhn(value))
        return false;
    return !is_ordinary_number(value) && !pattern_found(date_or_amount, value);
}

bool is_card(struct candidate *found)
{
    return trim_until(&found->value, CARD_MIN, is_card_number);
}

bool is_iban(struct candidate *found)
{
    if (!trim_until(&found->value, IBAN_MIN, passes_iban_check))
        return false;
    return count_digits(found->value) >= IBAN_DIGITS_MIN;
}

bool is_unusual(struct candidate *found)
{
    return !is_ordinary_number(found->value);
}

/* "The password is too short" gives none away. */
bool is_password(struct candidate *found)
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

/* A firm's number: 1-800 and its like in North America, and 0800 or 900 in Europe. */
static bool is_toll_free(struct slice value)
{
    return pattern_found(
        "^(?:\\+?1\\W{0,2})?\\(?8(?:00|33|44|55|66|77|88)\\W{1,2}[0-9]{3}\\W[0-9]{4}$|"
        "^0 ?800 |^[89]00 [0-9]{3} [0-9]{3}$",
        value);
}

bool is_phone(struct candidate *found)
{
    if (count_digits(found->value) > PHONE_MAX || is_ordinary_number(found->value))
        return false;
    if (label_before(found->text, found->value) == LABEL_PRODUCT)
        return false;
    return !is_toll_free(found->value);
}

/* After "account number" it is an account's, but after "my number" it is a phone's. */
bool is_unlabelled_phone(struct candidate *found)
{
    static const char own[] =
        "\\b(?:(?:my|our|his|her) number|(?:meine|unsere) nummer|(?:mi|mon) n[uú]m[eé]ro(?! d))";
    if (!is_phone(found))
        return false;
    if (label_before(found->text, found->value) != LABEL_PERSONAL)
        return true;
    return pattern_found(own, text_before(found->text, found->value));
}

bool is_email(struct candidate *found)
{
    static const char of_a_firm[] =
        "^(?:info|support|help|sales|contact|service|no-?reply|kontakt|kundenservice|contacto|"
        "soporte)@";
    return !found->typed || !pattern_found(of_a_firm, found->value);
}

/* A person who types an address is mostly asking about a shop. */
bool is_address(struct candidate *found)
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

bool is_labelled(struct candidate *found)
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
    if (count_digits(found->value) > AMOUNT_MAX)
        return false;
    if (pattern_found("\\p{Sc} ?$", text_before(found->text, found->value)))
        return true;
    return pattern_found("^(?:,[0-9]{2})?\\s?(?:€|euros?\\b|eur\\b|chf\\b)",
                         text_after(found->text, found->value));
}

bool is_long(struct candidate *found)
{
    struct slice value = found->value;
    size_t digits = count_digits(value);
    bool is_book = digits == ISBN && pattern_found("^97[89]", value);
    if (is_book || is_ordinary_number(value) || is_amount(found))
        return false;

    bool has_letters = pattern_found("[a-z]", value);
    bool is_product = label_before(found->text, value) == LABEL_PRODUCT;
    if (found->typed) {
        if (is_product || has_letters)
            return false;
        return digits >= VERY_LONG_NUMBER && !is_toll_free(value);
    }
    if (has_letters && !is_product && pattern_found("[0-9]{5}", value))
        return true;
    bool has_spaces = memchr(value.ptr, ' ', value.len) != NULL;
    if (has_spaces)
        return digits >= VERY_LONG_NUMBER;
    return digits >= LONG_NUMBER;
}
