INSERT INTO run (id, name, started, config, definition, compiler, revision, chip, corpus, origin,
                 shard, shards, shard_of, comparison, subject, driver)
VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
RETURNING id;
