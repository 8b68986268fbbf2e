-- One move. Each client has a session of its own, and at first does not know its revision.
WITH moved AS (
    UPDATE heads SET revision = revision + 1, position = '10,9,8,7,6,5,4,3,2/1/'
    WHERE key = :client_id AND (revision = :revision OR :revision < 0) RETURNING *
)
INSERT INTO log SELECT * FROM moved RETURNING revision \gset
