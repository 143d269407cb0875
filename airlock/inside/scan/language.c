/* Tells whether each sentence is in a language whose topics and labels the scan knows. */
#include "airlock/inside/scan/rules.h"
#include "airlock/inside/scan/words.h"

/* These languages share so many words with ours that a count would let them pass. */
// clang-format off
static const char neighbours[] =
    "[ãõìò]|\\b(?:"
    /* Portuguese */
    "uma|um(?= \\pL+[oa]\\b)|com(?<!\\.com)|em|meu|minha|você|muito|estou|tenho|preciso de|"
    /* Italian */
    "è|di|che|per(?= (?:il|la|un|una)\\b)|della|delle|degli|gli|nel|nella|sono|mio|"
    /* Catalan */
    "amb|els|meva|aquest|aquesta|"
    /* Dutch */
    "een|het|voor|ik|mijn|niet|zijn|naar|"
    /* Nordic */
    "och|att|jag|jeg|ikke|og"
    ")\\b";
// clang-format on

/* A sentence is not in a language if two in five of its words are unknown, and two at least.
 * English words pass in any, since a brief's own labels are English. Shorter words tell nothing. */
static bool is_in(const struct meter *meter, enum language language, struct slice sentence)
{
    size_t words = 0;
    size_t unknown = 0;
    struct match match = { 0 };
    while (pattern_next("\\b\\pL{3,}+\\b", sentence, &match)) {
        words++;
        if (is_word_of(meter, LANGUAGE_ENGLISH, match.group[0]))
            continue;
        if (!is_word_of(meter, language, match.group[0]))
            unknown++;
    }
    return unknown < 2 || 5 * unknown < 2 * words;
}

static bool is_known(const struct meter *meter, struct slice sentence)
{
    static const enum language others[] = { LANGUAGE_GERMAN, LANGUAGE_SPANISH, LANGUAGE_FRENCH };
    if (is_in(meter, LANGUAGE_ENGLISH, sentence))
        return true;
    if (pattern_found(neighbours, sentence))
        return false;
    for (size_t i = 0; i < COUNT(others); i++)
        if (is_in(meter, others[i], sentence))
            return true;
    return false;
}

bool has_other_language(const struct meter *meter, struct slice text)
{
    if (pattern_found("[^\\PL\\p{Latin}]{2}", text))
        return true; /* another script */
    struct match sentence = { 0 };
    while (pattern_next("[^.?!\\n]+", text, &sentence))
        if (!is_known(meter, sentence.group[0]))
            return true;
    return false;
}
