SELECT source, outcome
FROM cache
WHERE compiler = (SELECT id FROM cache_compiler WHERE key = ?);
