-- An unfinished run of the name ?1, unless no run has that name yet.
INSERT INTO run (name, started, config, definition, compiler, revision, chip, corpus, origin,
                 shard, shards, shard_of)
SELECT ?1, ?2, '', '', '', '', '', '[]', '', 0, 0, ''
WHERE EXISTS (SELECT 1 FROM run WHERE name = ?1)
RETURNING id;
