SELECT app, shader, stage, status, reason, blocks, blocks_run,
       output, lane, want, got, seed, pass, rules, command, instruction
FROM verdicts
WHERE run = ?
ORDER BY app, shader, stage;
