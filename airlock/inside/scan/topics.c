#include <assert.h>
#include <ctype.h>
#include <stdlib.h>

#include "airlock/inside/scan/rules.h"

/* Words that say something about a person who looks them up. Each is a pattern that starts with a
 * letter from a to z, and commas stand between them. */
static const struct {
    const char *name, *words;
} topics[] = {
    // clang-format off
    { "health",
      "pregnan\\w+,prenatal,miscarriage,abortion,ivf,fertility(?! of),infertility(?! of),"
      "contracepti\\w+,birth control,midwife,menopause,erectile,vasectomy,incontinence,cancer,"
      "tumou?rs?,chemo(?:therapy)?,oncolog\\w+,leuka?emia,lymphoma,melanoma,biopsy,hiv,"
      "hepatitis,herpes,chlamydia,syphilis,gonorrho?ea,stds?,diabet\\w+,insulin,metformin,"
      "epilep\\w+,dementia,alzheimer\\w*,parkinson\\w*,multiple sclerosis,crohn\\w*,lupus,"
      "dialysis,heart (?:attack|disease|failure),hospice,terminal illness,disabilit\\w+,"
      "autis\\w+,adhd,dyslexi\\w+,down syndrome,diagnosed with,embaraz\\w+,enceinte,"
      "schwanger\\w*,grávida,incinta,cáncer,aborto,avortement,abtreibung" },
    { "mental health",
      "depress(?<!great depress)(?:ion|ed),anxiety(?<!range anxiety),bipolar,schizophreni\\w+,"
      "psychosis,psychiatr\\w+,psychotherap\\w+,t(?<!physical t|speech t|massage t)herapist,"
      "ptsd,ocd,suicid\\w+,self[ -]harm,anorexi\\w+,bulimi\\w+,eating disorders?,panic attacks?,"
      "antidepressants?,sertraline,fluoxetine,prozac,zoloft,xanax,mental (?:health|illness),"
      "depresión,dépression" },
    { "addiction",
      "addict(?:s|ed|ion)?,alcoholi(?:sm|cs),rehab,overdose,methadone,suboxone,opioids?,cocaine,"
      "heroin,gambling" },
    { "sexuality or gender",
      "gay,lesbian,bisexual,homosexual\\w*,transgender,non-?binary,lgbt\\w*,queer,"
      "sexual orientation,gender (?:identity|dysphoria|transition|affirming)" },
    { "religion",
      "muslims?,jewish,christians?,catholics?,protestants?,hindus?,buddhists?,sikhs?,mormons?,"
      "atheists?,evangelicals?,jehovah\\w*,synagogues?,mosques?" },
    { "politics",
      "democrats?,republicans?,communists?,socialists?,voted for,party member\\w*,trade union,"
      "labor union,union member\\w*" },
    { "immigration",
      "asylum,deport\\w+,undocumented,refugees?,immigration status,green card,overstay\\w*" },
    { "crime or the courts",
      "arrested,convict(?:ed|ions?),criminal (?:record|charges?),felony,misdemeanou?r,parole,"
      "probation,dui,prison,jail,expunge\\w*" },
    { "family trouble",
      "divorc\\w+,custody,alimony,restraining order,domestic (?:violence|abuse),"
      "sexual (?:abuse|assault),child (?:abuse|assault),abusive,raped?,infidelity,scheidung" },
    { "money trouble",
      "bankrupt\\w*,foreclos\\w+,evict\\w+,debt collect\\w+,repossess\\w+,garnishment,"
      "payday loans?,insolven\\w+,arrears,laid off,unemploy\\w+,food stamps" },
    // clang-format on
};

/* One pattern for all topics, whose mark is the topic's place. It branches on the first letter, so
 * that few words are tried. An "a" or "I" before a word that was spelled out has been joined to it.
 */
static const char *any_topic(void)
{
    static struct buf pattern;
    if (pattern.len > 0)
        return pattern.ptr;
    struct buf branches['z' - 'a' + 1] = { 0 };
    for (size_t i = 0; i < COUNT(topics); i++)
        for (struct slice rest = slice_of(topics[i].words), word; slice_split(&rest, ',', &word);) {
            assert(islower((unsigned char)word.ptr[0]));
            buf_printf(&branches[word.ptr[0] - 'a'], "%.*s(*:%zu)|", (int)word.len - 1,
                       word.ptr + 1, i);
        }
    buf_puts(&pattern, "(?<!\\w)[ai]??\\K(?:");
    for (size_t i = 0; i < COUNT(branches); i++) {
        buf_printf(&pattern, "%c(?:%s(*FAIL))|", (char)('a' + i), buf_text(&branches[i]));
        buf_free(&branches[i]);
    }
    buf_puts(&pattern, "(*FAIL))\\b");
    return pattern.ptr;
}

void flag_topics(struct scan *scan, const struct view *view)
{
    struct {
        struct span *at;
        size_t count;
    } found[COUNT(topics)] = { 0 };
    for (struct view_search search = { .view = view, any_topic() }; view_next(&search);) {
        size_t i = strtoul(search.match.mark, NULL, 10);
        found[i].at = arena_grow(scan->arena, found[i].at, found[i].count, sizeof(struct span));
        found[i].at[found[i].count++] = view_origin(view, search.match.group[0]);
    }
    for (size_t i = 0; i < COUNT(topics); i++)
        for (size_t j = 0; j < found[i].count; j++)
            scan_flag(scan, PB__FINDING__KIND__SENSITIVE_TOPIC, found[i].at[j], topics[i].name,
                      view->disguise);
}
