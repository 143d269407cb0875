/* Tells a person's name from the ordinary word that is spelled the same, by the words around it.
 * Capitals help, but people type without them, and a draft may have lost them. */
#include "airlock/inside/scan/labels.h"
#include "airlock/inside/scan/rules.h"
#include "airlock/inside/scan/words.h"

// clang-format off
/* Each list is in English, then German, Spanish and French. */
static const char title_before[] =
    "\\b(?:mrs?|ms|miss|dr|named|name is|name:|"
    "herrn?|frau|familie|namens|heiß[et]|name ist|"
    "sra?|señora?|doña|llam[oa]|"
    "mme|monsieur|madame|appelle)\\.? $";
static const char relative_before[] =
    "\\b(?:son|daughter|wife|husband|partner|mother|father|sister|brother|"
    "sohn|tochter|mann|mutter|vater|schwester|bruder|"
    "hij[oa]|espos[oa]|marido|mujer|madre|padre|herman[oa]|"
    "fils|fille|mari|femme|mère|père|sœur|frère),? $";
/* "My son will need" is not about Will. */
static const char helping_verb[] = "(?-i)^(?:will|may|can)$";
static const char birth_after[] = "^[ ,(]{1,3}(?:born|dob|aged?|geb|geboren|née?|nacid[oa])\\b";
static const char verb_after[] =
    "^(?:['’]s|,| (?:is|was|has|had|needs|wants|takes|likes|goes|got|turns|lives|will|can|and I|"
    "ist|war|hat|braucht|möchte|und ich|es|está|tiene|necesita|y yo|est|a besoin|et moi)\\b)";
/* An adjective may stand between: "a good baker". */
static const char article_before[] =
    "\\b(?:an?|the|my|our|your|any|some|ein|eine[mnr]?|der|die|das|de[mn]|zum|als|"
    "una?|el|los|las?|une|les?|du|des) (?:(?-i:\\p{Ll}{3,12})(?<!for|with|and|von|für|mit) )?$";
static const char month[] = "^(?:april|may|june|august|mai|avril|abril|julio)$";
static const char date_before[] =
    "(?:[0-9](?:st|nd|rd|th|\\.)?|\\b(?:in|of|by|until|since|from|early|late|mid|next|last|this|"
    "im|ab|bis|en|de))[ -]$";
static const char sentence_start[] = "(?:^|[.?!\\n])[ \"“¿¡-]{0,3}$";
// clang-format on

static bool is_introduced(struct slice before, struct slice word, struct slice after)
{
    if (pattern_found(title_before, before) || pattern_found(birth_after, after))
        return true;
    return pattern_found(relative_before, before) && !pattern_found(helping_verb, word);
}

static bool is_month(struct slice before, struct slice word, struct slice after)
{
    if (!pattern_found(month, word))
        return false;
    return pattern_found(date_before, before) || pattern_found("^,? [0-9]", after);
}

bool is_used_as_name(const struct scan *scan, struct slice word)
{
    struct slice before = text_before(scan->text, word);
    struct slice after = text_after(scan->text, word);
    enum familiarity familiarity = familiarity_of(scan->meter, word);
    if (familiarity == WORD_UNKNOWN || is_introduced(before, word, after))
        return true;
    if (is_month(before, word, after))
        return false;

    bool has_capital = pattern_found("(?-i)^\\p{Lu}", word);
    bool has_article = pattern_found(article_before, before);
    if (familiarity == WORD_RARE)
        return has_capital || !has_article;

    if (has_article)
        return false;
    if (!has_capital)
        return familiarity == WORD_FAMILIAR || pattern_found("^['’]s\\b", after);
    if (pattern_found("(?-i)^ \\p{Lu}\\p{Ll}", after))
        return false; /* another's name, such as Will Smith or Baker Street */
    if (before.len == 0 || pattern_found(sentence_start, before))
        return slice_trim(after).len == 0 || pattern_found(verb_after, after);
    return true;
}
