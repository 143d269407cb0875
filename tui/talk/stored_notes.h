/* The notes that Local knows in every chat, as the screen and the command both tell of them. */
#ifndef TUI_TALK_STORED_NOTES_H
#define TUI_TALK_STORED_NOTES_H

#include "tui/kit/client.h"

/* Those that wait for the person come first. Each group is newest first. */
MUST_CHECK Pb__StoredNotes *stored_notes_fetch(struct client *client, struct arena *arena,
                                               struct error *err);
/* "Private", "Shareable" or "Suggested". */
const char *stored_note_state(const Pb__StoredNote *note);
/* "Written by you, 14 Mar 2027 19:51". Not yet inert. */
const char *stored_note_origin(const Pb__StoredNote *note, struct arena *arena);
/* Whether the assistant chose its words, so that they must be made inert. */
bool stored_note_is_assistants(const Pb__StoredNote *note);

#endif
