-- The results that are not failures, of the run ?1, in the slots of the JSON array ?2.
SELECT r.shader, r.id
FROM json_each(?2) slot
CROSS JOIN run_chunk rc ON rc.run = ?1 AND rc.slot = slot.value
CROSS JOIN chunk c ON c.id = rc.chunk
CROSS JOIN json_each(c.results) member
CROSS JOIN result r ON r.id = member.value
WHERE r.failure IS NULL;
