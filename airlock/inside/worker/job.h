/* What the worker and the scanner share: one Work comes in, and one Worked or Failure goes out. */
#ifndef AIRLOCK_JOB_H
#define AIRLOCK_JOB_H

#include "airlock/meter.h"
#include "schemas/airlock.pb-c.h"
#include "schemas/codec.h"

struct job {
    const char *tables, *index, *never_send; /* folders */
    const Pb__Work *work;
    Pb__Worked worked;
    struct meter meter;
    struct arena arena;
};

/* PROGRAM [TABLES [INDEX [NEVER-SEND]]]: the folders are where a cell has them, unless they are
 * given. Gives the exit status. */
int job_main(int argc, char **argv, bool (*do_work)(struct job *job, struct error *err));

MUST_CHECK bool job_scan(struct job *job, const char *text, struct error *err);

#endif
