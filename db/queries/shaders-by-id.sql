SELECT s.app, s.name, s.stage
FROM json_each(?) wanted
CROSS JOIN shader s ON s.id = wanted.value
ORDER BY wanted.rowid;
