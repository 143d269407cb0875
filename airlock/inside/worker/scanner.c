/* scanner: the worker, for CHECK_TYPED alone. Every web turn waits for that, and loading the
 * normalizer's libraries would take longer than scanning a message does. */
#include "airlock/inside/worker/job.h"

static bool scan_typed(struct job *job, struct error *err)
{
    return job_scan(job, job->work->text, err);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, scan_typed);
}
