/* The copier makes the web side's own copies of what this cell sees, at the same paths. */
#ifndef AGENTS_COPIER_H
#define AGENTS_COPIER_H

#include <glib.h>

#include "base/arena.h"

struct copier {
    struct arena arena;
    GHashTable *earlier; /* the records of the last list */
    GHashTable *kept;    /* every path that is wanted, and every folder above one */
    GHashTable *walked;  /* the folders that were copied whole */
    struct buf list;
};

/* mirror.c. Any failure to write ends the program. */
void mirror_begin(struct copier *copier, char **argv);
/* A file with what it needs, or a whole folder, with the links that lead to it. It need not exist.
 */
void mirror_path(struct copier *copier, const char *path);
/* Removes the copies that are no longer wanted, and writes the list. */
void mirror_end(struct copier *copier);

/* needs.c */
/* `wanted` is a path, a pattern, or the name of a program on PATH. */
void copy_wanted(struct copier *copier, const char *wanted);
/* Of a file or folder inside one that is copied whole. */
bool is_never_needed(const char *path);
/* A program's libraries, a script's interpreter, an interpreter's own library, and so on. */
void copy_needs_of(struct copier *copier, const char *path);

#endif
