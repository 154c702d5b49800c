-- Spares the ?1 compilers used last, and as many before them as fit in ?2 entries.
DELETE FROM cache_compiler
WHERE id IN (
    SELECT id
    FROM (
        SELECT id,
               row_number() OVER recent AS age,
               sum((SELECT count(*) FROM cache WHERE compiler = c.id)) OVER recent AS entries
        FROM cache_compiler c
        WINDOW recent AS (ORDER BY used DESC)
    )
    WHERE age > ?1 AND entries > ?2
);
