-- The instruction of a driver's code that last wrote the wrong value, or ''.
ALTER TABLE verdict ADD COLUMN instruction TEXT NOT NULL DEFAULT '';

DROP VIEW verdicts;
CREATE VIEW verdicts AS
SELECT v.run, s.app, s.name AS shader, s.stage, v.status, v.reason, v.blocks, v.blocks_run,
       v.output, v.lane, v.want, v.got, v.seed, v.pass, v.rules, v.command, v.instruction
FROM verdict v
CROSS JOIN shader s ON s.id = v.shader;
