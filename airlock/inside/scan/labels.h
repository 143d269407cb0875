/* What a number is, by its shape and by the words before it. */
#ifndef AIRLOCK_LABELS_H
#define AIRLOCK_LABELS_H

#include "base/buf.h"

/* What may stand between a label and its value. */
// clang-format off
#define NUMBERED "(?:(?:number|num|núm|no|nr|id|n[uú]m[eé]ro|nummer)\\b|n\\.?[°º])"
#define EQUALS "(?:is|was|es|era|est|était|ist|war|lautet)\\b"
#define MARKS " \\t\\x{a0}\\x{202f}.:#=\"'(" /* French puts a no-break space before a colon */
#define IS "(?:[" MARKS ",-]{0,4}(?:" NUMBERED "|" EQUALS ")){0,3}[" MARKS "-]{0,4}"
#define SECRET_CODE                                                                                \
    "pin|(?:door|gate|alarm|access|security) code|"                                                \
    "geheim(?:zahl|nummer)|(?:tür|alarm|zugangs|sicherheits|pin-?)code|"                          \
    "n[uú]mero secreto|c[oó]digo (?:secreto|de (?:acceso|seguridad|la alarma|la puerta))|"       \
    "digicode|code (?:secret|confidentiel|d['’]acc[eè]s|de (?:sécurité|la porte|l['’]alarme))"
// clang-format on
#define YEAR "(?:19|20)[0-9]{2}"

/* Whether a byte of UTF-8 continues a character, and so starts none. */
bool is_inside_character(const char *byte);
/* A few words' worth of `text` before `value`, which is a part of it. */
struct slice text_before(struct slice text, struct slice value);
/* And after it. */
struct slice text_after(struct slice text, struct slice value);
/* What the words before it say that it is. */
enum label { LABEL_NONE, LABEL_PRODUCT, LABEL_PERSONAL, LABEL_SECRET };
enum label label_before(struct slice text, struct slice value);
/* Whether that is LABEL_SECRET, which is quicker to tell. */
bool is_labelled_secret(struct slice text, struct slice value);
/* False if that holds for no value in all of `text`. */
bool names_a_secret(struct slice text);
/* A date, a time, a range, a round or decimal amount, or a size with its unit. */
bool is_ordinary_number(struct slice value);

#endif
