-- A miscompile is not undone by a check that missed it, nor any verdict by no check.
INSERT OR REPLACE INTO verdict (run, shader, status, reason, blocks, blocks_run,
                                output, lane, want, got, seed, pass, rules, command, instruction)
SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15
WHERE NOT EXISTS (
    SELECT 1 FROM verdict
    WHERE run = ?1 AND shader = ?2 AND (status = 'miscompiled' OR ?3 = 'not checked')
);
