/* The link to a web side on another machine: the standard input and output of a command.
 *
 * A message is its length, in four bytes with the highest first, and then its bytes. */
#ifndef IPC_FAR_LINK_H
#define IPC_FAR_LINK_H

#include <sys/types.h>

#include "schemas/codec.h"
#include "schemas/far.pb-c.h"

/* Count this up with any change to what a Task or a FromFar may hold. */
enum { FAR_PROTOCOL = 1 };

/* In the settings' folder: the link's own key, and the host key that it is pinned to. */
#define FAR_FOLDER "remote"
#define FAR_KNOWN_HOSTS FAR_FOLDER "/known_hosts"

struct far_link {
    pid_t pid; /* of the command, or 0 */
    int fd;    /* -1 if there is no link */
    int log;   /* the start of the command's standard error */
};
#define NO_FAR_LINK ((struct far_link){ .fd = -1, .log = -1 })

MUST_CHECK bool far_dial(const char *command, struct far_link *link, struct error *err);
void far_hang_up(struct far_link *link);
/* Waits for the far machine's first words, and gives them if it speaks our protocol. Otherwise says
 * what is wrong. It opens nothing, so a confined process can call it. */
MUST_CHECK const Pb__FarHello *far_greet(const struct far_link *link, struct arena *arena,
                                         struct error *err);

void far_frame(const void *message, struct buf *out);
MUST_CHECK bool far_write(int fd, struct slice frame, struct error *err);
MUST_CHECK bool far_send(int fd, const void *message, struct error *err);
/* `*allowance` is the most bytes that may yet come, and is counted down. A link that was cut is
 * ERR_SERVICE, one that stalled is ERR_MODEL_SLOW, and a broken rule is ERR_PROTOCOL. */
MUST_CHECK void *far_receive(int fd, const ProtobufCMessageDescriptor *type, size_t *allowance,
                             struct arena *arena, struct error *err);

#endif
