/* worker: makes a draft's text, and scans it. */
#include "airlock/inside/normalize/normalize.h"
#include "airlock/inside/worker/job.h"
#include "airlock/inside/worker/picks.h"
#include "airlock/release.h"

static bool make_normal(struct job *job, struct error *err)
{
    struct normalized normal;
    if (!normalize(slice_of(job->work->text), job->tables, &job->arena, &normal, err))
        return false;
    job->worked.text = normal.text;
    job->worked.removed = normal.removed;
    job->worked.n_removed = normal.removed_count;
    job->worked.bits = meter_bits(meter_prose(&job->meter, slice_of(normal.text)));
    return true;
}

static void set_by_person(Pb__Draft *draft, bool by_person)
{
    for (size_t i = 0; i < draft->n_details; i++)
        draft->details[i]->by_person = by_person;
}

static bool make_brief(struct job *job, struct error *err)
{
    const Pb__Work *work = job->work;
    struct picks picks = { &job->meter, job->tables, &job->arena, &job->worked };
    if (*work->text != '\0')
        picks_from_answer(&picks, work->text);
    else if (!picks_from_person(&picks, work->details, work->n_details, err))
        return false;
    Pb__Draft draft = PB__DRAFT__INIT;
    draft.request = work->request;
    draft.details = job->worked.details;
    draft.n_details = job->worked.n_details;
    /* Only the router knows who wrote which. A person may add more of a kind than the assistant. */
    set_by_person(&draft, *work->text == '\0');
    if (!release_prepare_with(&job->meter, &draft, &job->arena, err))
        return false;
    set_by_person(&draft, false);
    job->worked.text = draft.text;
    job->worked.bits = draft.bits;
    return true;
}

static bool do_work(struct job *job, struct error *err)
{
    switch (job->work->kind) {
    case PB__WORK__KIND__NORMALIZE:
        return make_normal(job, err);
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
