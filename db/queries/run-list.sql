SELECT id, name, started, finished, config, definition, compiler, revision, chip,
       corpus, origin, shaders, failed, cpu_seconds
FROM run
ORDER BY id;
