-- The columns that SQLite's tables have too mean the same here. Users' text is bytea, since text
-- cannot hold a NUL. `created_at` and `written_at` of a session or a revision are by the clock of
-- the server that wrote it, and are only shown. Whatever expires goes by the database's clock.

-- One row. Each creation locks it, which keeps the limit exact, and commits keys in their order.
CREATE TABLE hanoi_state (
    format   bigint NOT NULL,
    sessions bigint NOT NULL,
    last_key bigint NOT NULL
);
INSERT INTO hanoi_state VALUES (0, 0, 0);

-- A move rewrites its session's row and none of its indexed columns, so pages keep room for that.
-- Columns of a fixed width come first, where PostgreSQL finds them quickest. `revision`, `position`
-- and their like are the head: a copy of the latest revision, which a write compares and sets.
CREATE TABLE hanoi_sessions (
    key             bigint  PRIMARY KEY,
    id              bigint  NOT NULL UNIQUE,
    created_at      bigint  NOT NULL,
    revision        bigint  NOT NULL DEFAULT 0,
    moves           bigint  NOT NULL DEFAULT 0,
    top             bigint  NOT NULL DEFAULT 0,
    logged          bigint  NOT NULL DEFAULT 0,
    written_at      bigint  NOT NULL,
    refused         bigint  NOT NULL DEFAULT 0,
    hints           bigint  NOT NULL DEFAULT 0,
    solutions       bigint  NOT NULL DEFAULT 0,
    touched_at      bigint  NOT NULL,               -- the last write
    idle_since      bigint  NOT NULL,               -- no later than that; the search for idle ones moves it on
    ended           bigint  NOT NULL DEFAULT 0,     -- 1 for deleted, 2 for expired
    kept_until      bigint  NOT NULL DEFAULT 0,     -- streams may read an ended session until then
    was_watched     boolean NOT NULL DEFAULT false, -- only then are its changes announced
    shared          boolean NOT NULL,
    allow_reverse   boolean NOT NULL,
    owner           bytea   NOT NULL,
    label           bytea   NOT NULL,
    rules           text    NOT NULL,
    start           text    NOT NULL,
    start_last_move bytea   NOT NULL,
    goal            text    NOT NULL,
    position        text    NOT NULL DEFAULT '',
    last_move       bytea   NOT NULL DEFAULT ''
) WITH (fillfactor = 70);

CREATE INDEX hanoi_sessions_by_owner ON hanoi_sessions (owner, key) WHERE ended = 0;
CREATE INDEX hanoi_shared_sessions ON hanoi_sessions (key) WHERE shared AND ended = 0;
CREATE INDEX hanoi_sessions_by_idleness ON hanoi_sessions (idle_since) WHERE ended = 0;
CREATE INDEX hanoi_ended_sessions ON hanoi_sessions (kept_until) WHERE ended <> 0;

CREATE TABLE hanoi_revisions (
    session    bigint NOT NULL,
    revision   bigint NOT NULL,
    position   text   NOT NULL,
    last_move  bytea  NOT NULL,
    moves      bigint NOT NULL,
    top        bigint NOT NULL,
    logged     bigint NOT NULL,
    written_at bigint NOT NULL,
    beneath    bigint NOT NULL,
    undone     bigint NOT NULL,
    author     bytea  NOT NULL,
    played     bytea  NOT NULL,
    PRIMARY KEY (session, revision)
);
-- Compressing a long list would hold up the writes that share its statement.
ALTER TABLE hanoi_revisions ALTER played SET STORAGE EXTERNAL;

CREATE TABLE hanoi_receipts (
    request_id  bytea   NOT NULL,
    author      bytea   NOT NULL,
    target      bigint  NOT NULL,
    fingerprint bytea   NOT NULL,
    session     bigint  NOT NULL,
    revision    bigint  NOT NULL,
    refused     boolean NOT NULL,
    written_at  bigint  NOT NULL,
    PRIMARY KEY (request_id, author, target)
);
CREATE INDEX hanoi_receipts_by_age ON hanoi_receipts (written_at);

CREATE FUNCTION hanoi_now() RETURNS bigint LANGUAGE sql STABLE
AS $$ SELECT (date_part('epoch', statement_timestamp()) * 1000)::bigint $$;

-- These set how the transaction under way commits, which works through a pooler too.
CREATE FUNCTION hanoi_commit_synced() RETURNS text LANGUAGE sql
AS $$ SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true) $$;
CREATE FUNCTION hanoi_commit_unsynced() RETURNS text LANGUAGE sql
AS $$ SELECT set_config('synchronous_commit', 'off', true) $$;
