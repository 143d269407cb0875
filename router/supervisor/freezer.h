/* Stopping a tree of hostile processes where they are, and knowing that they have stopped. */
#ifndef ROUTER_FREEZER_H
#define ROUTER_FREEZER_H

#include <stdbool.h>
#include <sys/types.h>

/* Stops `root` and all below it. False if they did not all stop at once, or hold too much to be
 * left so. The caller must then end them. */
bool freeze_tree(pid_t root);
void thaw_tree(pid_t root);

#endif
