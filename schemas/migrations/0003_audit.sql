CREATE TABLE audit (
    seq INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    kind TEXT NOT NULL,
    conversation TEXT NOT NULL,
    facts TEXT NOT NULL,
    content_hash BLOB NOT NULL,
    hash BLOB NOT NULL
) STRICT;
CREATE INDEX audit_by_kind ON audit (kind, time);
CREATE INDEX audit_by_conversation ON audit (conversation);

-- Private content lies beside the chain, so that it can be erased and the chain still verifies.
CREATE TABLE audit_content (
    seq INTEGER PRIMARY KEY,
    salt BLOB NOT NULL,
    content TEXT NOT NULL
) STRICT;

CREATE TABLE audit_head (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    seq INTEGER NOT NULL,
    hash BLOB NOT NULL,
    signature BLOB NOT NULL
) STRICT;

-- The settings as the log last recorded them.
CREATE TABLE recorded_settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- A message goes to the web right after its record is written. The link lets the two be compared.
CREATE TRIGGER a_web_message_names_its_record AFTER INSERT ON messages
WHEN NEW.role = 'user' AND (SELECT side FROM conversations WHERE id = NEW.conversation) = 'web'
BEGIN
    UPDATE messages SET record = (SELECT max(seq) FROM audit WHERE conversation = NEW.conversation)
    WHERE id = NEW.id;
END;
CREATE INDEX messages_by_record ON messages (record) WHERE record IS NOT NULL;
