INSERT INTO run (id, name, started, config, definition, compiler, revision, chip, corpus, origin,
                 shard, shards, shard_of, comparison)
VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
RETURNING id;
