-- Many creations. It gives a row for each, in order, with its key if it was made. Should a random
-- id be taken, the statement fails, and the callers' retries draw new ones.
WITH state AS (
    SELECT sessions, last_key FROM hanoi_state
    WHERE (SELECT hanoi_commit_synced()) IS NOT NULL FOR UPDATE
), given AS (
    SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) WITH ORDINALITY
    AS given (id, rules, allow_reverse, start, start_last_move, goal, label, owner, shared, created_at,
              request_id, request_author, fingerprint, place)
), fitting AS (
    SELECT given.*, last_key + place AS key FROM given, state WHERE sessions + place <= $14
), receipted AS (
    INSERT INTO hanoi_receipts (request_id, author, target, fingerprint, session, revision, refused, written_at)
    SELECT request_id, request_author, 0, fingerprint, id, 0, false, hanoi_now()
    FROM fitting WHERE request_id <> ''
    ON CONFLICT DO NOTHING RETURNING session
), made AS (
    INSERT INTO hanoi_sessions (key, id, rules, allow_reverse, start, start_last_move, goal, label, owner,
                                shared, created_at, written_at, touched_at, idle_since)
    SELECT key, id, rules, allow_reverse <> 0, start, start_last_move, goal, label, owner,
           shared <> 0, created_at, created_at, hanoi_now(), hanoi_now()
    FROM fitting WHERE request_id = '' OR id IN (SELECT session FROM receipted)
    RETURNING key, id
), total AS (
    SELECT count(*) AS added, max(key) AS last_key FROM made
), counted AS (
    UPDATE hanoi_state SET sessions = sessions + added, last_key = total.last_key FROM total WHERE added > 0
)
SELECT made.key, sessions + added >= $14 AS is_full
FROM given LEFT JOIN made USING (id), state, total ORDER BY place
