-- Adds a row of missed-all after the runs that came before it, unless it is here.
INSERT INTO missed_night
SELECT ?1, ?2, (
    SELECT coalesce(max(id), 0) FROM run
    WHERE finished IS NOT NULL AND (started < ?2 OR uid IN (SELECT value FROM json_each(?5)))
), ?3, ?4
WHERE NOT EXISTS (SELECT 1 FROM missed_night WHERE series = ?1 AND started = ?2 AND config = ?3 AND cause = ?4)
