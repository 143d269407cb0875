-- A watch is its records in the audit log. These three tables only repeat them, and the router
-- fills them from there. So a watch cannot run unrecorded, and a restore, which keeps the log, can
-- neither bring back one that was ended nor repeat a run. `seq` is the record's.
CREATE TABLE signed_watches (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE, -- of its draft
    text TEXT NOT NULL,
    period INTEGER NOT NULL,
    start INTEGER NOT NULL,
    until INTEGER NOT NULL,
    signature TEXT NOT NULL,
    source TEXT NOT NULL,
    bits INTEGER NOT NULL
) STRICT;

CREATE TABLE watch_runs (
    seq INTEGER PRIMARY KEY,
    watch TEXT NOT NULL,
    run INTEGER NOT NULL,
    time INTEGER NOT NULL,
    conversation TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    UNIQUE (watch, run)
) STRICT;

CREATE TABLE watch_ends (
    seq INTEGER PRIMARY KEY,
    watch TEXT NOT NULL UNIQUE,
    via TEXT NOT NULL
) STRICT;

CREATE VIEW watches AS
SELECT *,
    coalesce((SELECT max(run) FROM watch_runs WHERE watch = id), -1) AS last_run,
    (SELECT seq FROM watch_ends WHERE watch = id) AS ended
FROM signed_watches;

-- The router keeps these rules itself. They are here too, so that a fault in it cannot break them.

CREATE TRIGGER a_watch_is_frozen BEFORE UPDATE ON signed_watches
BEGIN SELECT RAISE(ABORT, 'a watch stays as it was signed'); END;

CREATE TRIGGER a_watch_runs_as_it_was_signed BEFORE INSERT ON watch_runs
WHEN NOT EXISTS (
    SELECT 1 FROM watches
    WHERE id = NEW.watch AND text = NEW.text
      AND (ended IS NULL OR ended > NEW.seq)
      AND NEW.run > last_run
      AND NEW.time >= start + NEW.run * period AND NEW.time < until)
BEGIN SELECT RAISE(ABORT, 'a watch sends its signed text, once in each period, until it ends'); END;

CREATE TRIGGER a_run_starts_afresh BEFORE INSERT ON watch_runs
WHEN EXISTS (SELECT 1 FROM messages WHERE conversation = NEW.conversation)
BEGIN SELECT RAISE(ABORT, 'a watch starts a conversation that holds nothing else'); END;

CREATE TRIGGER a_run_is_not_taken_back BEFORE DELETE ON watch_runs
BEGIN SELECT RAISE(ABORT, 'a run is not taken back'); END;

CREATE TRIGGER an_end_is_final BEFORE DELETE ON watch_ends
BEGIN SELECT RAISE(ABORT, 'a watch that was ended stays so'); END;

-- Why a run gave no answer. Its conversation does not say, since Local would be offered to retry.
CREATE TABLE watch_failures (
    conversation TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    code TEXT NOT NULL,
    message TEXT NOT NULL,
    detail TEXT NOT NULL
) STRICT;

-- The runs and ends that the person has been shown.
CREATE TABLE watch_news_told (
    record INTEGER PRIMARY KEY
) STRICT;

-- A run that a later one has followed is left out of the list, unless the person has written in it.
ALTER TABLE conversations ADD COLUMN earlier_run INTEGER NOT NULL DEFAULT 0;
