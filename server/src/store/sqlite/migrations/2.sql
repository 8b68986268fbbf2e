-- `revisions` keeps whole rows in the tree of its key, where a long one slows every search that
-- passes it. So a list of more than 32 moves is here, and `revisions.played` is then empty.
CREATE TABLE move_lists (
    session  INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    played   BLOB    NOT NULL,
    UNIQUE (session, revision)
) STRICT;

ALTER TABLE revisions ADD COLUMN listed INTEGER NOT NULL DEFAULT 0; -- its moves in move_lists

INSERT INTO move_lists SELECT session, revision, played FROM revisions WHERE length(played) > 64;
UPDATE revisions SET listed = length(played) / 2, played = x'' WHERE length(played) > 64;

-- A new row of `revisions` rewrites a page of its own, and rows here share theirs. So a short
-- revision comes here first, and moves there within a second, along with its session's others.
CREATE TABLE recent_revisions (
    session    INTEGER NOT NULL,
    revision   INTEGER NOT NULL,
    position   TEXT    NOT NULL,
    last_move  BLOB    NOT NULL,
    moves      INTEGER NOT NULL,
    top        INTEGER NOT NULL,
    logged     INTEGER NOT NULL,
    written_at INTEGER NOT NULL,
    beneath    INTEGER NOT NULL,
    undone     INTEGER NOT NULL,
    author     TEXT    NOT NULL,
    played     BLOB    NOT NULL,
    listed     INTEGER NOT NULL
) STRICT;

-- What happened and made no revision.
ALTER TABLE sessions ADD COLUMN refused   INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN hints     INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN solutions INTEGER NOT NULL DEFAULT 0;

-- A time no later than the last write. Only the search for idle sessions moves it on, so that a
-- move need not.
ALTER TABLE sessions ADD COLUMN idle_since INTEGER NOT NULL DEFAULT 0;
CREATE INDEX sessions_by_idleness ON sessions (idle_since);

-- 1 for a retry that changed nothing. `revision` is then the one at which it was judged.
ALTER TABLE receipts ADD COLUMN refused INTEGER NOT NULL DEFAULT 0;
