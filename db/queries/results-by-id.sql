SELECT r.shader, r.source, r.wave, r.vals, coalesce(r.failure, 0), r.schedule, r.executable
FROM json_each(?) wanted
CROSS JOIN result r ON r.id = wanted.value
ORDER BY wanted.rowid;
