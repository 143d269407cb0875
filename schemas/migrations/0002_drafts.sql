CREATE TABLE drafts (
    id TEXT PRIMARY KEY,
    -- The values of Draft.State in airlock.proto: pending, approved, sent, denied, replaced.
    state INTEGER NOT NULL DEFAULT 0 CHECK (state BETWEEN 0 AND 4),
    source TEXT REFERENCES conversations ON DELETE CASCADE,
    conversation TEXT UNIQUE, -- the web conversation that it started
    frozen BLOB NOT NULL      -- a Draft of airlock.proto
) STRICT;
CREATE INDEX drafts_by_source ON drafts (source);

CREATE TRIGGER a_draft_is_frozen BEFORE UPDATE OF id, source, frozen ON drafts
BEGIN SELECT RAISE(ABORT, 'a draft is frozen'); END;

CREATE TRIGGER a_draft_is_decided_once BEFORE UPDATE OF state, conversation ON drafts
WHEN OLD.state != 0 AND NOT (OLD.state = 1 AND NEW.state = 2 AND NEW.conversation = OLD.conversation)
BEGIN SELECT RAISE(ABORT, 'a draft is decided once'); END;
