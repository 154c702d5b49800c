INSERT INTO run (name, started, config, definition, compiler, revision, chip, corpus)
VALUES (?, ?, ?, ?, ?, ?, ?, ?)
RETURNING id;
