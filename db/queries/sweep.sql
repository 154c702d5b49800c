BEGIN IMMEDIATE;
DELETE FROM chunk WHERE id NOT IN (SELECT chunk FROM run_chunk);
DELETE FROM result WHERE id NOT IN (SELECT member.value FROM chunk CROSS JOIN json_each(chunk.results) member);
DELETE FROM failure WHERE id NOT IN (SELECT failure FROM result WHERE failure IS NOT NULL);
DELETE FROM shader WHERE id NOT IN (SELECT shader FROM result UNION SELECT shader FROM verdict);
COMMIT;
VACUUM;
PRAGMA wal_checkpoint(TRUNCATE);
