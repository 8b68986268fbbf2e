-- Adds to the counts of the sessions that are not locked, and gives their keys.
WITH locked AS (
    SELECT given.* FROM unnest($1, $2, $3, $4) AS given (key, refused, hints, solutions)
    JOIN hanoi_sessions s USING (key)
    WHERE (SELECT hanoi_commit_unsynced()) IS NOT NULL
    FOR NO KEY UPDATE OF s SKIP LOCKED
)
UPDATE hanoi_sessions s
SET refused = s.refused + more.refused, hints = s.hints + more.hints, solutions = s.solutions + more.solutions
FROM (SELECT key, sum(refused) AS refused, sum(hints) AS hints, sum(solutions) AS solutions
      FROM locked GROUP BY key) AS more
WHERE s.key = more.key
RETURNING s.key
