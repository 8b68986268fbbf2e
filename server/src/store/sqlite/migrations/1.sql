-- Positions are text, as in "3,2//1". A move is two bytes: its disk, then from << 4 | to, with
-- pegs from 1. Times are milliseconds since 1970. A name is '' on a server with no tokens.

CREATE TABLE sessions (
    key           INTEGER PRIMARY KEY AUTOINCREMENT,
    id            INTEGER NOT NULL,
    rules         TEXT    NOT NULL,
    allow_reverse INTEGER NOT NULL,
    start         TEXT    NOT NULL,
    last_move     BLOB    NOT NULL, -- the move that led to the start; empty for none
    goal          TEXT    NOT NULL,
    label         TEXT    NOT NULL,
    owner         TEXT    NOT NULL,
    shared        INTEGER NOT NULL,
    created_at    INTEGER NOT NULL
) STRICT;

CREATE INDEX sessions_by_owner ON sessions (owner) WHERE owner != '';
CREATE INDEX shared_sessions ON sessions (key) WHERE shared;

-- The log. Each row holds the whole state after it, so a start reads one row a session.
CREATE TABLE revisions (
    session    INTEGER NOT NULL, -- sessions.key
    revision   INTEGER NOT NULL, -- from 1
    position   TEXT    NOT NULL,
    last_move  BLOB    NOT NULL,
    moves      INTEGER NOT NULL, -- how many stand
    top        INTEGER NOT NULL, -- the revision that played the last of those; 0 for none
    logged     INTEGER NOT NULL, -- how many were ever played
    written_at INTEGER NOT NULL,
    beneath    INTEGER NOT NULL, -- the top of the revision before
    undone     INTEGER NOT NULL,
    author     TEXT    NOT NULL,
    played     BLOB    NOT NULL,
    PRIMARY KEY (session, revision)
) STRICT, WITHOUT ROWID;

-- Recent writes that had a request id, oldest first.
CREATE TABLE receipts (
    seq         INTEGER PRIMARY KEY,
    request_id  TEXT    NOT NULL,
    author      TEXT    NOT NULL,
    target      INTEGER NOT NULL, -- the sessions.id written to; 0 for a creation
    fingerprint BLOB    NOT NULL,
    session     INTEGER NOT NULL, -- the sessions.id and the revision that resulted
    revision    INTEGER NOT NULL,
    written_at  INTEGER NOT NULL,
    UNIQUE (request_id, author, target)
) STRICT;

-- Deleted sessions whose revisions are still to be removed.
CREATE TABLE trash (session INTEGER PRIMARY KEY) STRICT;
