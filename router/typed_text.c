#include "router/typed_text.h"

#include <time.h>

#include "router/audit.h"

enum { SECONDS_PER_DAY = 86400, RECORDS_LOOKED_AT = 2000 };

/* The gravest first. An unknown language is none: typed text is not checked for topics in any. */
static const struct typed_gap {
    Pb__Gap gap;
    const char *name;       /* in the log */
    const char *afterwards; /* under the answer */
} typed_gaps[] = {
    { PB__GAP__FILES_NOT_CHECKED, "files_not_checked",
      "Your message was sent, but it could not be compared with all of your files. To finish "
      "reading them, run: airlock files" },
    { PB__GAP__PICTURES_NOT_CHECKED, "pictures_not_checked",
      "Your message was sent, but it could not be compared with the photos and scans that wait to "
      "be read. To read them now, run: airlock files" },
};

static const struct typed_gap *gravest_gap(const Pb__Worked *worked)
{
    for (size_t i = 0; i < COUNT(typed_gaps); i++)
        for (size_t j = 0; j < worked->n_gaps; j++)
            if (worked->gaps[j] == typed_gaps[i].gap)
                return &typed_gaps[i];
    return NULL;
}

static bool was_accepted_today(struct store *store, const struct typed_gap *gap)
{
    sqlite3_stmt *count = store_query(
        store,
        "SELECT count(*) FROM (SELECT kind, time, facts FROM audit ORDER BY seq DESC LIMIT ?) "
        "WHERE kind = 'web_message' AND time > ? AND json_extract(facts, '$.gaps[0]') = ? "
        "  AND json_extract(facts, '$.despite_gaps')",
        INT(RECORDS_LOOKED_AT), INT(time(NULL) - SECONDS_PER_DAY), TEXT(gap->name));
    return store_number(store, count) > 0;
}

/* Pictures can wait for days, and nobody has pasted text from one. So a person is asked about them
 * once a day, and a program is only told. */
static bool gap_stops(struct store *store, const struct typed_gap *gap, const Pb__Ask *ask)
{
    if (gap == NULL || ask->despite_gaps)
        return false;
    if (gap->gap != PB__GAP__PICTURES_NOT_CHECKED)
        return true;
    return ask->attended && !was_accepted_today(store, gap);
}

/* The log gets their kinds, and never the text that was found. */
static json_t *kinds_of_findings(const Pb__Worked *worked, struct arena *arena)
{
    json_t *kinds = json_array();
    for (size_t i = 0; i < worked->n_findings; i++) {
        const char *kind =
            codec_enum_name(&pb__finding__kind__descriptor, worked->findings[i]->kind, '_', arena);
        json_array_append_new(kinds, json_string(kind));
    }
    return kinds;
}

static Pb__Findings *stop(struct router *router, struct job *job, const struct typed_gap *gap)
{
    const Pb__Ask *ask = job->request->ask;
    const Pb__Worked *worked = job->stage.worked;
    json_t *facts = json_object();
    json_object_set_new(facts, "findings", kinds_of_findings(worked, &job->arena));
    if (gap != NULL)
        json_object_set_new(facts, "gaps", json_pack("[s]", gap->name));
    audit_append(router, RECORD_STOPPED, ask->conversation, facts, NULL);

    Pb__Findings *reasons = codec_new(&pb__findings__descriptor, &job->arena);
    reasons->items = worked->findings;
    reasons->n_items = worked->n_findings;
    if (gap != NULL && ask->with_gaps)
        ARENA_PUSH(&job->arena, reasons->gaps, reasons->n_gaps, gap->gap);
    return reasons;
}

static void let_go(struct router *router, struct job *job, const struct typed_gap *gap)
{
    const Pb__Ask *ask = job->request->ask;
    json_t *facts = json_object();
    json_put_text(facts, "text", ask->text);
    json_object_set_new(facts, "despite", kinds_of_findings(job->stage.worked, &job->arena));
    if (gap != NULL) {
        bool accepted = ask->despite_gaps || ask->despite_findings;
        json_object_set_new(facts, "gaps", json_pack("[s]", gap->name));
        json_object_set_new(facts, "despite_gaps", json_boolean(accepted));
        job->typed_gap = gap->afterwards;
    }
    audit_append(router, RECORD_WEB_MESSAGE, job->conversation, facts, NULL);
}

Pb__Findings *typed_text_judge(struct router *router, struct job *job)
{
    const Pb__Ask *ask = job->request->ask;
    const Pb__Worked *worked = job->stage.worked;
    const struct typed_gap *gap = gravest_gap(worked);
    bool has_reason = worked->n_findings > 0 || gap_stops(router->store, gap, ask);
    if (has_reason && !ask->despite_findings)
        return stop(router, job, gap);
    let_go(router, job, gap);
    return NULL;
}
