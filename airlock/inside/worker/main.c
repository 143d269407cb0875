/* worker: makes a draft's text, and scans it. */
#include "airlock/inside/normalize/normalize.h"
#include "airlock/inside/worker/job.h"
#include "airlock/inside/worker/picks.h"
#include "airlock/inside/worker/spelling.h"
#include "airlock/release.h"

/* The request and the shareable notes, whose words keep their spelling. */
static struct slice persons_words(struct job *job)
{
    struct buf words = { 0 };
    buf_puts(&words, job->work->request);
    for (size_t i = 0; i < job->work->n_offers; i++)
        buf_printf(&words, "\n%s", job->work->offers[i]->text);
    return slice_of(arena_take(&job->arena, &words));
}

static bool make_normal(struct job *job, struct error *err)
{
    struct slice text = slice_of(job->work->text);
    struct surroundings surroundings = { .spelled_rightly = persons_words(job) };
    struct normalized normal;
    bool ok;
    if (job->work->typed)
        ok = normalize_typed(text, job->tables, &job->arena, &normal, err);
    else
        ok = normalize_amid(surroundings, text, job->tables, &job->arena, &normal, err);
    if (!ok)
        return false;
    job->worked.text = normal.text;
    job->worked.removed = normal.removed;
    job->worked.n_removed = normal.removed_count;
    job->worked.bits = meter_bits(meter_prose(&job->meter, slice_of(normal.text)));
    return true;
}

/* It fails only for the first line. The caller asks again from a later one, and hears why then. */
static bool make_lines_normal(struct job *job, struct error *err)
{
    Pb__Worked *worked = &job->worked;
    struct slice rest = slice_of(job->work->text);
    struct slice line;
    while (slice_split(&rest, '\n', &line)) {
        struct normalized normal;
        if (!normalize(line, job->tables, &job->arena, &normal, err))
            return worked->n_lines > 0;
        ARENA_PUSH(&job->arena, worked->lines, worked->n_lines, normal.text);
    }
    return true;
}

/* The details stay in the order in which they were picked, since the router takes the first that
 * fit. The text has them all, as if the assistant had picked them and no word were known. */
static bool make_brief(struct job *job, struct error *err)
{
    const Pb__Work *work = job->work;
    struct picks picks = {
        .meter = &job->meter,
        .tables = job->tables,
        .arena = &job->arena,
        .out = &job->worked,
        .offers = work->offers,
        .offer_count = work->n_offers,
        .english = is_surely_english(work->request, job->tables, &job->arena),
        .persons_words = persons_words(job),
    };
    if (*work->text != '\0')
        picks_from_answer(&picks, work->text);
    else if (!picks_from_person(&picks, work->details, work->n_details, err))
        return false;

    Pb__Draft draft = PB__DRAFT__INIT;
    draft.request = work->request;
    for (size_t i = 0; i < job->worked.n_details; i++) {
        job->worked.details[i]->by_person = false; /* only the router knows who wrote which */
        ARENA_PUSH(&job->arena, draft.details, draft.n_details, job->worked.details[i]);
    }
    const struct known none = { 0 };
    if (!release_prepare((struct prices){ &job->meter, &none }, &draft, &job->arena, err))
        return false;
    job->worked.text = draft.text;
    job->worked.bits = draft.bits;
    return true;
}

static bool do_work(struct job *job, struct error *err)
{
    switch (job->work->kind) {
    case PB__WORK__KIND__NORMALIZE:
        return make_normal(job, err);
    case PB__WORK__KIND__NORMALIZE_LINES:
        return make_lines_normal(job, err);
    case PB__WORK__KIND__MAKE_PROSE:
        return make_normal(job, err) && job_scan(job, job->worked.text, err);
    case PB__WORK__KIND__MAKE_BRIEF:
        return make_brief(job, err) && job_scan(job, job->worked.text, err);
    default:
        return job_scan(job, job->work->text, err);
    }
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, do_work);
}
