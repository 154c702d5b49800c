-- By time, since a merge adds old runs under new numbers.
SELECT id, name, started, finished, config, definition, compiler, revision, chip,
       corpus, origin, shaders, failed, cpu_seconds, uid, shard, shards, shard_of, comparison,
       subject, driver
FROM run
ORDER BY started, id;
