-- What has been forgotten, and may still be on the disk: in free pages of this database, or in its
-- working files. A row goes when both are wiped, so the router can finish the work after a crash.
CREATE TABLE unwiped (
    id TEXT PRIMARY KEY -- of a conversation, or of a file's draft
) STRICT;
