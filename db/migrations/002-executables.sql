-- Format 1 took a driver's wording for the stage. Once the scripts have run,
-- restage.go moves those results to the stages that they are.

-- The driver's name for the executable, or ''.
ALTER TABLE result ADD COLUMN executable TEXT NOT NULL DEFAULT '';

DROP VIEW results;
CREATE VIEW results AS
SELECT rc.run, s.app, s.name AS shader, s.stage,
       nullif(lower(hex(r.source)), '') AS source, nullif(r.wave, 0) AS wave,
       r.failure IS NULL AS compiled, nullif(r.executable, '') AS executable
FROM run_chunk rc
CROSS JOIN chunk c ON c.id = rc.chunk
CROSS JOIN json_each(c.results) member
CROSS JOIN result r ON r.id = member.value
CROSS JOIN shader s ON s.id = r.shader;

-- Outcomes have that name too.
DELETE FROM cache;
DELETE FROM cache_compiler;

UPDATE statistic SET better = 'more'
WHERE better = 'less' AND replace(lower(name), '-', ' ') IN
      ('vopd', 'thread count', 'vrt threads', 'early preamble', 'presub', 'omod', 'lits');

UPDATE OR IGNORE statistic SET name = 'Sends' WHERE name = 'SENDs';

-- What the runs that one command made to be compared have in common, or ''.
ALTER TABLE run ADD COLUMN comparison TEXT NOT NULL DEFAULT '';

-- Format 1 began the sides of `compare` together, one after the other.
UPDATE run SET comparison = pair.uid
FROM (
    SELECT b.id, b.uid
    FROM run b
    JOIN run a ON a.id = b.id + 1 AND a.started = b.started
    WHERE b.name = 'before' AND a.name = 'after'
) pair
WHERE run.id IN (pair.id, pair.id + 1);

CREATE INDEX miscompile_by_run ON verdict (run) WHERE status = 'miscompiled';

-- A case in which a rule of the run's configuration changes the result.
CREATE TABLE counterexample (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    position INTEGER NOT NULL,
    rule     TEXT NOT NULL,
    place    TEXT NOT NULL,
    inputs   TEXT NOT NULL,
    want     TEXT NOT NULL,
    got      TEXT NOT NULL,
    PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

CREATE VIEW counterexamples AS
SELECT run, rule, place, inputs, want, got FROM counterexample;

-- A rule from a file of the run's configuration.
CREATE TABLE own_rule (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    fired_in TEXT NOT NULL, -- a JSON array of shaders, or null
    PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

-- The subject of the run's commit, and its driver's name and version, or ''.
ALTER TABLE run ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE run ADD COLUMN driver TEXT NOT NULL DEFAULT '';

-- A night that made no run, as when its revision did not build.
CREATE TABLE missed_night (
    series  TEXT NOT NULL,
    started TEXT NOT NULL,
    after   INTEGER NOT NULL, -- the highest number that a finished run had by then
    config  TEXT NOT NULL,
    cause   TEXT NOT NULL
) STRICT;
