-- What each conversation has been given by imports, so that a later export adds only the rest. A
-- mark (Imported in person.proto) stays when the person replaces its message, so that the message
-- does not come back. It is a hash of private words, so it goes when the conversation is forgotten.
CREATE TABLE imported (
    mark TEXT NOT NULL,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    PRIMARY KEY (mark, conversation)
) STRICT, WITHOUT ROWID;
CREATE INDEX imported_by_conversation ON imported (conversation);
