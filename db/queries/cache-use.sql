INSERT INTO cache_compiler (key, used)
VALUES (?, (SELECT coalesce(max(used), 0) + 1 FROM cache_compiler))
ON CONFLICT (key) DO UPDATE SET used = excluded.used
RETURNING id;
