-- What pgbench works on: the least that keeps a session and its log.
CREATE TABLE heads (key bigint PRIMARY KEY, revision bigint, position text) WITH (fillfactor = 70);
CREATE TABLE log (key bigint, revision bigint, position text, PRIMARY KEY (key, revision));
INSERT INTO heads SELECT key, 0, '10,9,8,7,6,5,4,3,2,1//' FROM generate_series(0, 255) AS key;
