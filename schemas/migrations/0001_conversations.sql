CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    side TEXT NOT NULL CHECK (side IN ('web', 'local')),
    title TEXT NOT NULL,
    created INTEGER NOT NULL,
    updated INTEGER NOT NULL, -- milliseconds, to order the list; other times are seconds
    topic TEXT NOT NULL,
    moved_at INTEGER,
    moved_into TEXT,
    origin TEXT UNIQUE, -- of an import
    -- Why the last turn did not finish. Set before it starts, so that a crash leaves it set.
    failure_code TEXT,
    failure_message TEXT,
    failure_detail TEXT
) STRICT;
CREATE INDEX conversations_by_age ON conversations (updated, id);

CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    role TEXT NOT NULL CHECK (role IN ('user', 'assistant')),
    side TEXT CHECK (side IN ('web', 'local')), -- where it was written; NULL if imported
    time INTEGER NOT NULL,
    partial INTEGER NOT NULL DEFAULT 0,
    moved_at INTEGER, -- on the last message above a move
    record INTEGER,   -- the audit record of a message that the person sent to the web
    activity BLOB,    -- a Message of common.proto that holds only `activity`
    text TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_conversation ON messages (conversation, id);

-- The router keeps these rules itself. They are here too, so that a fault in it cannot break them.

CREATE TRIGGER a_move_is_final BEFORE UPDATE OF id, side ON conversations
WHEN NEW.id != OLD.id OR NEW.side != 'local'
BEGIN SELECT RAISE(ABORT, 'a conversation moves from web to local, and never back'); END;

CREATE TRIGGER a_conversation_is_not_replaced BEFORE INSERT ON conversations
WHEN EXISTS (SELECT 1 FROM conversations WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'a conversation moves from web to local, and never back'); END;

CREATE TRIGGER the_web_holds_only_web_messages BEFORE INSERT ON messages
WHEN NEW.side IS NOT 'web' AND (SELECT side FROM conversations WHERE id = NEW.conversation) = 'web'
BEGIN SELECT RAISE(ABORT, 'a web conversation holds only what was written on the web side'); END;

CREATE TRIGGER a_message_stays_as_written BEFORE UPDATE OF conversation, side, text ON messages
BEGIN SELECT RAISE(ABORT, 'a message stays as it was written'); END;
