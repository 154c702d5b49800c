INSERT INTO run (name, started, config, definition, compiler, revision, chip, corpus, origin)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
RETURNING id;
