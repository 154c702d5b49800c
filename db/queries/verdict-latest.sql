-- For each shader that is miscompiled in a run of the JSON array ?1, its verdict
-- in the last of those runs that could check it.
SELECT v.run, v.status, s.app, s.name, s.stage, max(series.key)
FROM (
    SELECT DISTINCT shader FROM verdict
    WHERE status = 'miscompiled' AND run IN (SELECT value FROM json_each(?1))
) wrong
CROSS JOIN json_each(?1) series
CROSS JOIN verdict v ON v.run = series.value AND v.shader = wrong.shader
CROSS JOIN shader s ON s.id = v.shader
WHERE v.status <> 'not checked'
GROUP BY v.shader
ORDER BY s.app, s.name, s.stage;
