#include <assert.h>

#include "airlock/inside/scan/rules.h"

/* Words that say something about a person who looks them up. */
static const struct {
    const char *name, *words;
} topics[] = {
    // clang-format off
    { "health",
      "pregnan\\w+|prenatal|miscarriage|abortion|ivf|(?:in)?fertility(?! of)|contracepti\\w+|"
      "birth control|midwife|menopause|erectile|vasectomy|incontinence|cancer|tumou?rs?|"
      "chemo(?:therapy)?|oncolog\\w+|leuka?emia|lymphoma|melanoma|biopsy|hiv|hepatitis|herpes|"
      "chlamydia|syphilis|gonorrho?ea|stds?|diabet\\w+|insulin|metformin|epilep\\w+|dementia|"
      "alzheimer\\w*|parkinson\\w*|multiple sclerosis|crohn\\w*|lupus|dialysis|"
      "heart (?:attack|disease|failure)|hospice|terminal illness|disabilit\\w+|autis\\w+|adhd|"
      "dyslexi\\w+|down syndrome|diagnosed with|embaraz\\w+|enceinte|schwanger\\w*|grávida|"
      "incinta|cáncer|aborto|avortement|abtreibung" },
    { "mental health",
      "(?<!great )depress(?:ion|ed)|(?<!range )anxiety|bipolar|schizophreni\\w+|psychosis|"
      "psychiatr\\w+|psychotherap\\w+|(?<!physical |speech |massage )therapist|ptsd|ocd|"
      "suicid\\w+|self[ -]harm|anorexi\\w+|bulimi\\w+|eating disorders?|panic attacks?|"
      "antidepressants?|sertraline|fluoxetine|prozac|zoloft|xanax|mental (?:health|illness)|"
      "depresión|dépression" },
    { "addiction",
      "addict(?:s|ed|ion)?|alcoholi(?:sm|cs)|rehab|overdose|methadone|suboxone|opioids?|cocaine|"
      "heroin|gambling" },
    { "sexuality or gender",
      "gay|lesbian|bisexual|homosexual\\w*|transgender|non-?binary|lgbt\\w*|queer|"
      "sexual orientation|gender (?:identity|dysphoria|transition|affirming)" },
    { "religion",
      "muslims?|jewish|christians?|catholics?|protestants?|hindus?|buddhists?|sikhs?|mormons?|"
      "atheists?|evangelicals?|jehovah\\w*|synagogues?|mosques?" },
    { "politics",
      "democrats?|republicans?|communists?|socialists?|voted for|party member\\w*|"
      "(?:trade|labor) union|union member\\w*" },
    { "immigration",
      "asylum|deport\\w+|undocumented|refugees?|immigration status|green card|overstay\\w*" },
    { "crime or the courts",
      "arrested|convict(?:ed|ions?)|criminal (?:record|charges?)|felony|misdemeanou?r|parole|"
      "probation|dui|prison|jail|expunge\\w*" },
    { "family trouble",
      "divorc\\w+|custody|alimony|restraining order|domestic (?:violence|abuse)|"
      "(?:sexual|child) (?:abuse|assault)|abusive|raped?|infidelity|scheidung" },
    { "money trouble",
      "bankrupt\\w*|foreclos\\w+|evict\\w+|debt collect\\w+|repossess\\w+|garnishment|"
      "payday loans?|insolven\\w+|arrears|laid off|unemploy\\w+|food stamps" },
    // clang-format on
};
static_assert(COUNT(topics) < PATTERN_GROUPS, "each topic needs a group");

/* One pattern, with a group for each topic, so that the text is searched once. An "a" or "I" before
 * a word that was spelled out has been joined to it. */
static const char *any_topic(void)
{
    static struct buf pattern;
    if (pattern.len == 0) {
        buf_puts(&pattern, "(?<!\\w)[ai]??\\K(?:");
        for (size_t i = 0; i < COUNT(topics); i++)
            buf_printf(&pattern, "%s(%s)", i > 0 ? "|" : "", topics[i].words);
        buf_puts(&pattern, ")\\b");
    }
    return pattern.ptr;
}

void flag_topics(struct scan *scan, const struct view *view)
{
    struct {
        struct span *at;
        size_t count;
    } found[COUNT(topics)] = { 0 };
    for (struct view_search search = { .view = view, any_topic() }; view_next(&search);) {
        size_t i = 0;
        while (search.match.group[1 + i].len == 0)
            i++;
        found[i].at = arena_grow(scan->arena, found[i].at, found[i].count, sizeof(struct span));
        found[i].at[found[i].count++] = view_origin(view, search.match.group[0]);
    }
    for (size_t i = 0; i < COUNT(topics); i++)
        for (size_t j = 0; j < found[i].count; j++)
            scan_flag(scan, PB__FINDING__KIND__SENSITIVE_TOPIC, found[i].at[j], topics[i].name,
                      view->disguise);
}
