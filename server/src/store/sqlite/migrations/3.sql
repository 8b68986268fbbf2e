-- Every revision is in one table.
INSERT INTO revisions SELECT * FROM recent_revisions;
DROP TABLE recent_revisions;

-- Set work. Each name has at most one such session under a label.
ALTER TABLE sessions ADD COLUMN assigned INTEGER NOT NULL DEFAULT 0;
CREATE UNIQUE INDEX assigned_sessions ON sessions (label, owner) WHERE assigned;

-- The tries at the puzzle, as of each revision.
ALTER TABLE revisions ADD COLUMN tries          INTEGER NOT NULL DEFAULT 0; -- how many have begun
ALTER TABLE revisions ADD COLUMN try_started_at INTEGER NOT NULL DEFAULT 0; -- when the latest did
ALTER TABLE revisions ADD COLUMN best_moves     INTEGER NOT NULL DEFAULT 0; -- the best win so far,
ALTER TABLE revisions ADD COLUMN best_millis    INTEGER NOT NULL DEFAULT 0; -- its time,
ALTER TABLE revisions ADD COLUMN best_revision  INTEGER NOT NULL DEFAULT 0; -- and its revision; 0 for none
