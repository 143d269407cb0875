/* Where fetched mail and calendars lie, in the state folder.
 *
 *   fetched/NAME/           all that this account's fetcher can write
 *   fetched/NAME/mail/      a file for each message; Local reads this, or else
 *   fetched/NAME/calendar/  the one file of a calendar
 *
 * The rest of the account's folder is the fetcher's own, and no other cell sees it. */
#ifndef BASE_FETCHED_H
#define BASE_FETCHED_H

#include "base/arena.h"

#define FETCHED_FOLDER "fetched"
#define FETCHED_MAIL "mail"
#define FETCHED_CALENDAR "calendar"

/* A name is also a file's name, so it has no slash, dot or control. */
bool account_name_valid(const char *name);
NEVER_NULL const char *fetched_folder(const char *name, struct arena *arena);
/* The folders that Local reads, in order of name, with links in the state's path resolved. */
struct string_list fetched_shown(struct arena *arena);
/* For the person: "Your mail: school" for a file in one of those, and else the path itself. */
NEVER_NULL const char *fetched_origin(const char *path, struct arena *arena);

#endif
