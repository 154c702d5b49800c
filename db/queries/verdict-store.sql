INSERT OR REPLACE INTO verdict (run, shader, status, reason, blocks, blocks_run,
                                output, lane, want, got, seed, pass, rules, command)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);
