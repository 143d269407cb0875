#include "agents/inside/compute/compute.h"

struct computed compute_for(const Pb__Task *task, const char *question, struct passages ranked,
                            struct arena *arena)
{
    (void)task;
    (void)question;
    (void)ranked;
    (void)arena;
    return (struct computed){ 0 };
}
