-- What Local knows in every chat.
CREATE TABLE notes (
    id TEXT PRIMARY KEY,
    created INTEGER NOT NULL,
    origin INTEGER NOT NULL CHECK (origin BETWEEN 0 AND 2), -- StoredNote.Origin in common.proto
    source TEXT REFERENCES conversations ON DELETE SET NULL,
    waiting INTEGER NOT NULL DEFAULT 0, -- proposed, and not kept yet
    text TEXT NOT NULL,
    outward TEXT NOT NULL DEFAULT '', -- `text` as it could cross; empty unless it is shareable
    -- What of `outward` is among the known words: all of it, its value, or nothing. The person's
    -- own note is known at once. What the assistant chose is known only after it has crossed.
    known TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX notes_by_source ON notes (source);

-- What the web side read. A move brings these along.
CREATE TABLE pages (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    date TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (conversation, url)
) STRICT;

CREATE INDEX conversations_by_topic ON conversations (topic);

-- A follow-up starts with copies of its topic's earlier web messages. Those have crossed already,
-- so they have no record in the new conversation.
ALTER TABLE messages ADD COLUMN carried INTEGER NOT NULL DEFAULT 0;

DROP TRIGGER IF EXISTS a_web_message_names_its_record;
CREATE TRIGGER a_web_message_names_its_record AFTER INSERT ON messages
WHEN NEW.role = 'user' AND NOT NEW.carried
    AND (SELECT side FROM conversations WHERE id = NEW.conversation) = 'web'
BEGIN
    UPDATE messages SET record = (SELECT max(seq) FROM audit WHERE conversation = NEW.conversation)
    WHERE id = NEW.id;
END;
