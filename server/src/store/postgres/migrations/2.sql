-- The new columns mean the same as in SQLite's format 3.

-- Set work. Its `idle_since` is the largest bigint, so it never expires.
ALTER TABLE hanoi_sessions ADD assigned boolean NOT NULL DEFAULT false;
CREATE UNIQUE INDEX hanoi_assigned_sessions ON hanoi_sessions (label, owner) WHERE assigned AND ended = 0;

ALTER TABLE hanoi_sessions
    ADD tries          bigint NOT NULL DEFAULT 0,
    ADD try_started_at bigint NOT NULL DEFAULT 0,
    ADD best_moves     bigint NOT NULL DEFAULT 0,
    ADD best_millis    bigint NOT NULL DEFAULT 0,
    ADD best_revision  bigint NOT NULL DEFAULT 0;

ALTER TABLE hanoi_revisions
    ADD tries          bigint NOT NULL DEFAULT 0,
    ADD try_started_at bigint NOT NULL DEFAULT 0,
    ADD best_moves     bigint NOT NULL DEFAULT 0,
    ADD best_millis    bigint NOT NULL DEFAULT 0,
    ADD best_revision  bigint NOT NULL DEFAULT 0;

-- Under a publication, a table with no key cannot be updated unless it has this.
ALTER TABLE hanoi_state REPLICA IDENTITY FULL;

-- A wait for the standby that is cancelled ends in a warning, so the server must be sent those.
CREATE OR REPLACE FUNCTION hanoi_commit_synced() RETURNS text LANGUAGE sql
AS $$ SELECT set_config('client_min_messages', 'warning', true)
          || set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true) $$;
