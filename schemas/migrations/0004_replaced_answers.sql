-- Local answers that left their conversation, because the person asked again or changed an earlier
-- message. The person may have copied from one, so text bound for the web is still compared with it.
CREATE TABLE replaced_answers (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    position INTEGER NOT NULL, -- where it stood among the ids of messages
    text TEXT NOT NULL
) STRICT;
CREATE INDEX replaced_answers_by_conversation ON replaced_answers (conversation);
CREATE INDEX replaced_answers_by_position ON replaced_answers (position);
