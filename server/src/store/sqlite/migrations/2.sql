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
