/* The web side's machine, if it has one of its own. */
#include "base/bound.h"
#include "tui/admin/health/health.h"
#include "tui/admin/setup/remote.h"

void health_far(struct health *health, const struct settings *settings)
{
    struct error err;
    if (remote_try(settings, health->arena, &err) == NULL)
        health_add_error(health, "remote.link", "", &err);
    else
        health_add(health,
                   (struct health_check){ "remote.link",
                                          .words = "The web side's machine answers. Run `airlock "
                                                   "doctor` there to check its model and search.",
                                          .detail = web_machine_name(settings) });
    health_add(health,
               (struct health_check){
                   "remote.ends",
                   .words = "On a machine of its own, the web side shares no kernel, cache or "
                            "processor with your files. "
                            "A kernel fault there does not reach them, and Local need not wait." });
    health_add(health, (struct health_check){
                           "remote.adds",
                           .words = "If that machine is taken over, it can reach whatever is on "
                                    "its network, which in the house is your home network. "
                                    "If it is rented, its owner can see your web chats. Its list "
                                    "of searches is only its own word." });
}
