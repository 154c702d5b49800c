-- The runs that may have a stage among the keys of the JSON object ?1, where a
-- slot has ?2 shaders. Logs keep their own words for stages.
SELECT id, shaders
FROM run
WHERE origin <> 'log' AND id IN (
    SELECT run
    FROM run_chunk
    WHERE slot IN (SELECT id / ?2 FROM shader WHERE stage IN (SELECT key FROM json_each(?1)))
)
ORDER BY id;
