/* Where Airlock's files are: in the XDG folders, or all under $AIRLOCK_HOME. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include "base/error.h"

enum place {
    PLACE_CONFIG,  /* settings */
    PLACE_STATE,   /* keys, conversations, the audit log, sockets */
    PLACE_DATA,    /* the built-in model and its server */
    PLACE_LIBEXEC, /* our helper programs, found from the running one */
    PLACE_SHARE,   /* profiles and tables */
};

/* Call once, first. Every trusted program does; programs in cells have no places. */
MUST_CHECK bool paths_init(struct error *err);

/* The path of `name` in a place, or of the place itself for "". Lives as long as the process. */
NEVER_NULL const char *path_in(enum place place, const char *name);

/* A socket's path may have 107 bytes, fewer than a home may. This names the socket through a
 * descriptor of its folder, which the caller closes when done. */
struct socket_path {
    int folder_fd;
    char text[64];
};
MUST_CHECK bool socket_path_open(struct socket_path *out, const char *folder, const char *name,
                                 struct error *err);

#endif
