/* The settings of one stage of a job. The router reads the file, logs any change, and puts what it
 * read in each Launch. From there they are handed down, and no program of the stage opens the file.
 * So an edit cannot reach an agent without reaching the log first.
 *
 * They travel as lines of KEY=VALUE. Secrets are not among them: a broker reads its own. */
#ifndef BASE_STAGE_SETTINGS_H
#define BASE_STAGE_SETTINGS_H

#include "base/settings.h"

/* A line for each value, defaults included. */
struct string_list stage_settings_lines(const struct settings *settings, struct arena *arena);

/* Puts these in force, for this process and for all that it starts until it leaves the stage. */
MUST_CHECK bool stage_settings_enter(struct string_list lines, struct error *err);
void stage_settings_leave(void);

/* For the programs that stages run. Within a stage it gives the stage's settings. A command of the
 * person's runs the same programs in no stage, and then it reads the file. */
MUST_CHECK bool settings_in_force(struct settings *out, struct arena *arena, struct error *err);

#endif
