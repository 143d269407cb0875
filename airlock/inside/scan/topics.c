#include <ctype.h>

#include "airlock/inside/pattern/pattern.h"
#include "airlock/inside/scan/rules.h"

/* Words that say something about a person who looks them up. An "a" or "I" before a word that was
 * spelled out has been joined to it. */
#define WORDS(list) "\\b[ai]??\\K(?:" list ")\\b"

static const struct {
    const char *topic, *pattern;
} topics[] = {
    { "health", WORDS("pregnan\\w+|prenatal|miscarriage|abortion|ivf|(?:in)?fertility(?! "
                      "of)|contracepti\\w+|birth control|"
                      "midwife|menopause|erectile|vasectomy|incontinence|cancer|tumou?rs?|chemo(?:"
                      "therapy)?|oncolog\\w+|"
                      "leuka?emia|lymphoma|melanoma|biopsy|hiv|hepatitis|herpes|chlamydia|syphilis|"
                      "gonorrho?ea|stds?|"
                      "diabet\\w+|insulin|metformin|epilep\\w+|dementia|alzheimer\\w*|parkinson\\w*"
                      "|multiple sclerosis|"
                      "crohn\\w*|lupus|dialysis|heart (?:attack|disease|failure)|hospice|terminal "
                      "illness|disabilit\\w+|"
                      "autis\\w+|adhd|dyslexi\\w+|down syndrome|diagnosed "
                      "with|embaraz\\w+|enceinte|schwanger\\w*|"
                      "grávida|incinta|cáncer|aborto|avortement|abtreibung") },
    { "mental health",
      WORDS("(?<!great )depress(?:ion|ed)|(?<!range "
            ")anxiety|bipolar|schizophreni\\w+|psychosis|psychiatr\\w+|"
            "psychotherap\\w+|(?<!physical |speech |massage )therapist|ptsd|ocd|suicid\\w+|self[ "
            "-]harm|"
            "anorexi\\w+|bulimi\\w+|eating disorders?|panic "
            "attacks?|antidepressants?|sertraline|fluoxetine|"
            "prozac|zoloft|xanax|mental (?:health|illness)|depresión|dépression") },
    { "addiction", WORDS("addict(?:s|ed|ion)?|alcoholi(?:sm|cs)|rehab|overdose|methadone|suboxone|"
                         "opioids?|cocaine|heroin|"
                         "gambling") },
    { "sexuality or gender", WORDS("gay|lesbian|bisexual|homosexual\\w*|transgender|non-?binary|"
                                   "lgbt\\w*|queer|sexual orientation|"
                                   "gender (?:identity|dysphoria|transition|affirming)") },
    { "religion",
      WORDS(
          "muslims?|jewish|christians?|catholics?|protestants?|hindus?|buddhists?|sikhs?|mormons?|"
          "atheists?|evangelicals?|jehovah\\w*|synagogues?|mosques?") },
    { "politics",
      WORDS("democrats?|republicans?|communists?|socialists?|voted for|party member\\w*|"
            "(?:trade|labor) union|union member\\w*") },
    { "immigration",
      WORDS(
          "asylum|deport\\w+|undocumented|refugees?|immigration status|green card|overstay\\w*") },
    { "crime or the courts", WORDS("arrested|convict(?:ed|ions?)|criminal "
                                   "(?:record|charges?)|felony|misdemeanou?r|parole|probation|"
                                   "dui|prison|jail|expunge\\w*") },
    { "family trouble",
      WORDS("divorc\\w+|custody|alimony|restraining order|domestic (?:violence|abuse)|"
            "(?:sexual|child) (?:abuse|assault)|abusive|raped?|infidelity|scheidung") },
    { "money trouble", WORDS("bankrupt\\w*|foreclos\\w+|evict\\w+|debt "
                             "collect\\w+|repossess\\w+|garnishment|payday loans?|"
                             "insolven\\w+|arrears|laid off|unemploy\\w+|food stamps") },
};

void flag_topics(struct scan *scan, const struct view *view)
{
    for (size_t i = 0; i < COUNT(topics); i++)
        for (struct match word = { 0 };
             pattern_next(topics[i].pattern, buf_slice(&view->text), &word);)
            scan_flag(scan, PB__FINDING__KIND__SENSITIVE_TOPIC, view_origin(view, word.group[0]),
                      topics[i].topic, view->disguise);
}

static bool is_english(const struct meter *meter, struct slice word)
{
    char small[32];
    if (word.len > sizeof small)
        return false;
    for (size_t i = 0; i < word.len; i++)
        small[i] = (char)tolower((unsigned char)word.ptr[i]);
    uint64_t cost = meter_listed(meter, (struct slice){ small, word.len });
    return cost > 0 && cost < METER_ENGLISH_BITS * METER_BIT;
}

/* A sentence is in another language if two in five of its words are not English, and two at least.
 * English has too many short words of other languages for those to tell. */
bool has_other_language(const struct meter *meter, struct slice text)
{
    if (pattern_found("[^\\PL\\p{Latin}]{2}", text))
        return true;
    for (struct match sentence = { 0 }; pattern_next("[^.?!\\n]+", text, &sentence);) {
        size_t words = 0, others = 0;
        for (struct match word = { 0 }; pattern_next("\\b\\pL{3,}+\\b", sentence.group[0], &word);
             words++)
            others += !is_english(meter, word.group[0]);
        if (others >= 2 && others * 5 >= words * 2)
            return true;
    }
    return false;
}
