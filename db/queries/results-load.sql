-- IN sorts the ids, so the result table is read in one forward sweep however
-- many runs its rows came from.
SELECT s.app, s.name, s.stage, r.source, r.wave, r.vals, coalesce(r.failure, 0)
FROM result r
CROSS JOIN shader s ON s.id = r.shader
WHERE r.id IN (
    SELECT member.value
    FROM run_chunk rc
    CROSS JOIN chunk c ON c.id = rc.chunk
    CROSS JOIN json_each(c.results) member
    WHERE rc.run = ?
);
