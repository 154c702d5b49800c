SELECT c.results
FROM run_chunk rc
CROSS JOIN chunk c ON c.id = rc.chunk
WHERE rc.run = ?
ORDER BY rc.slot;
