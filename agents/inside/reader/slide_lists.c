#include "agents/inside/reader/slide_lists.h"

#include "agents/inside/reader/package.h"

/* A kind is named as in "alphaLcParenR": first its numerals, and then the marks around them. */
static const struct {
    const char *start, *numerals;
} numerals[] = {
    { "alphaLc", "lowerLetter" },
    { "alphaUc", "upperLetter" },
    { "romanLc", "lowerRoman" },
    { "romanUc", "upperRoman" },
};

static const struct {
    const char *end, *before, *after;
} marks[] = {
    { "ParenBoth", "(", ")" },
    { "ParenR", "", ")" },
    { "Plain", "", "" },
    { "", "", "." },
};

static const char *numerals_of(const char *kind)
{
    for (size_t i = 0; i < COUNT(numerals); i++)
        if (g_str_has_prefix(kind, numerals[i].start))
            return numerals[i].numerals;
    return "decimal";
}

static bool is_first(const xmlNode *paragraph)
{
    return paragraph == xml_child(paragraph->parent, "p");
}

void slide_label(struct counts *counts, const xmlNode *paragraph, struct buf *label)
{
    if (is_first(paragraph))
        *counts = (struct counts){ 0 };
    if (xml_child(paragraph, "r fld") == NULL) /* an empty line is not counted */
        return;
    const xmlNode *properties = xml_child(paragraph, "pPr");
    const xmlNode *number = xml_child(properties, "buAutoNum");
    long depth = xml_number(properties, "lvl", 0);
    depth = CLAMP(depth, 0, LEVELS - 2);
    if (number == NULL) { /* it ends the lists at its level and below */
        for (long i = depth; i < LEVELS; i++)
            counts->begun[i] = false;
        return;
    }
    const char *kind = xml_attribute(number, "type");
    size_t mark = 0;
    while (!g_str_has_suffix(kind, marks[mark].end))
        mark++;
    char pattern[32];
    g_snprintf(pattern, sizeof pattern, "%s%%%ld%s", marks[mark].before, depth + 1,
               marks[mark].after);
    struct level levels[LEVELS] = { 0 };
    for (long i = 0; i < LEVELS; i++)
        levels[i].kept_from = LEVELS;
    levels[depth].numerals = numerals_of(kind);
    levels[depth].pattern = pattern;
    levels[depth].start = xml_number(number, "startAt", 1);
    clause_next(label, levels, counts, depth);
}
