\set key random(0, 255)
SELECT * FROM heads WHERE key = :key;
