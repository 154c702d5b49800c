INSERT INTO run (name, started, config, definition, compiler, revision, chip, corpus, origin,
                 shard, shards, shard_of)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
RETURNING id;
