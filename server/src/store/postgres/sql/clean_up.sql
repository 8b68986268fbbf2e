-- Forgets some receipts older than $1, and some of the logs whose keeping ended $2 ago.
WITH forgotten AS (
    DELETE FROM hanoi_receipts WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM hanoi_receipts WHERE written_at < hanoi_now() - $1
        ORDER BY written_at LIMIT 1000 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), due AS (
    SELECT key FROM hanoi_sessions WHERE ended <> 0 AND kept_until < hanoi_now() - $2
    ORDER BY kept_until LIMIT 64 FOR UPDATE SKIP LOCKED
), purged AS (
    DELETE FROM hanoi_revisions WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM hanoi_revisions WHERE session = ANY (ARRAY(SELECT key FROM due)) LIMIT 256))
), dropped AS (
    DELETE FROM hanoi_sessions WHERE key = ANY (ARRAY(SELECT key FROM due))
    AND NOT EXISTS (SELECT FROM hanoi_revisions WHERE session = key)
)
SELECT hanoi_commit_unsynced(), (SELECT count(*) FROM forgotten) = 1000 OR EXISTS (SELECT FROM due) AS is_behind
