-- The tables are private and the views at the end are public: docs/database.md
-- describes both. A released migration is never edited.

CREATE TABLE run (
    id          INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
    uid         TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(16)))), -- unique among databases
    name        TEXT NOT NULL,
    started     TEXT NOT NULL,
    finished    TEXT,          -- NULL unless every shader has its result
    config      TEXT NOT NULL, -- as the user wrote it
    definition  TEXT NOT NULL, -- what that stood for
    compiler    TEXT NOT NULL,
    revision    TEXT NOT NULL,
    chip        TEXT NOT NULL,
    corpus      TEXT NOT NULL, -- JSON array of paths, empty for the built-in corpus
    origin      TEXT NOT NULL, -- the family of file that it was imported from, or ''
    shaders     INTEGER NOT NULL DEFAULT 0,
    failed      INTEGER NOT NULL DEFAULT 0,
    cpu_seconds REAL,
    shard       INTEGER NOT NULL, -- which of the shards this is, from 1; 0 for a whole run
    shards      INTEGER NOT NULL,
    shard_of    TEXT NOT NULL     -- a hash of the corpus that was split, or ''
) STRICT;

CREATE INDEX run_by_name ON run (name);

-- Each run has its own list of statistics, which says what the positions in
-- result.vals mean.
CREATE TABLE statistic (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    heading  TEXT NOT NULL,
    kind     TEXT NOT NULL,
    better   TEXT NOT NULL,
    PRIMARY KEY (run, position),
    UNIQUE (run, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE fired (
    run     INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    name    TEXT NOT NULL,
    times   INTEGER NOT NULL,
    shaders INTEGER NOT NULL,
    PRIMARY KEY (run, name)
) STRICT, WITHOUT ROWID;

-- Input that could not be read, in whole or in part.
CREATE TABLE warning (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    position INTEGER NOT NULL,
    message  TEXT NOT NULL,
    PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

-- Compile time. The arrays have a number for each repeat.
CREATE TABLE timing (
    run     INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    inputs  INTEGER NOT NULL,
    seconds TEXT NOT NULL, -- JSON array
    work    TEXT NOT NULL, -- JSON array
    PRIMARY KEY (run, kind, name)
) STRICT, WITHOUT ROWID;

-- A series is the finished runs that have a name.
CREATE TABLE baseline (
    series TEXT PRIMARY KEY,
    run    INTEGER NOT NULL REFERENCES run
) STRICT, WITHOUT ROWID;

-- Rows of the next four tables never change, and any number of runs share
-- them. A digest is a hash of the rest of its row.

CREATE TABLE shader (
    id    INTEGER PRIMARY KEY,
    app   TEXT NOT NULL,
    name  TEXT NOT NULL,
    stage TEXT NOT NULL,
    UNIQUE (app, name, stage)
) STRICT;

CREATE TABLE failure (
    id     INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    kind   TEXT NOT NULL,
    detail TEXT NOT NULL,
    trace  TEXT NOT NULL
) STRICT;

CREATE TABLE result (
    id      INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so readers may remember it
    digest  BLOB NOT NULL UNIQUE,
    shader  INTEGER NOT NULL REFERENCES shader,
    source  BLOB,             -- a hash of the compiler's input, NULL if unknown
    wave    INTEGER NOT NULL, -- 0 if unknown
    vals    TEXT NOT NULL,    -- JSON array of numbers, booleans, "0x…" and nulls
    failure INTEGER REFERENCES failure,
    schedule TEXT NOT NULL    -- Intel's scheduling mode, or ''
) STRICT;

-- A chunk lists results for the shaders whose id / 16 is the same: their slot.
CREATE TABLE chunk (
    id      INTEGER PRIMARY KEY,
    digest  BLOB NOT NULL UNIQUE,
    results TEXT NOT NULL -- JSON array of result ids
) STRICT;

CREATE TABLE run_chunk (
    run   INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    slot  INTEGER NOT NULL,
    chunk INTEGER NOT NULL REFERENCES chunk,
    PRIMARY KEY (run, slot)
) STRICT, WITHOUT ROWID;

-- What executing a shader showed. The columns from output on describe a miscompile.
CREATE TABLE verdict (
    run        INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    shader     INTEGER NOT NULL REFERENCES shader,
    status     TEXT NOT NULL,
    reason     TEXT NOT NULL,
    blocks     INTEGER NOT NULL,
    blocks_run INTEGER NOT NULL,
    output     TEXT NOT NULL,
    lane       INTEGER NOT NULL,
    want       TEXT NOT NULL,
    got        TEXT NOT NULL,
    seed       INTEGER NOT NULL, -- its 64 bits, as a signed number
    pass       TEXT NOT NULL,
    rules      TEXT NOT NULL,    -- JSON array of names
    command    TEXT NOT NULL,
    PRIMARY KEY (run, shader)
) STRICT, WITHOUT ROWID;

-- Code that is kept for when its source or its compiler is gone.
CREATE TABLE listing (
    run    INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    app    TEXT NOT NULL,
    name   TEXT NOT NULL,
    stage  TEXT NOT NULL,
    packed BLOB NOT NULL, -- JSON, compressed with zlib
    PRIMARY KEY (run, app, name, stage)
) STRICT;

-- The result cache. No run refers to it.

CREATE TABLE cache_compiler (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    key  BLOB NOT NULL UNIQUE, -- a hash of the compiler's identity and configuration
    used INTEGER NOT NULL      -- larger is more recent
) STRICT;

CREATE TABLE cache_name (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE cache (
    compiler INTEGER NOT NULL REFERENCES cache_compiler ON DELETE CASCADE,
    source   BLOB NOT NULL,
    outcome  BLOB NOT NULL,
    PRIMARY KEY (compiler, source)
) STRICT, WITHOUT ROWID;

-- CROSS JOIN fixes the order of a join, so that a query on one run reads no
-- other.

CREATE VIEW runs AS
SELECT id AS run, name, started, finished, config, definition, compiler,
       revision, chip, corpus, origin, shaders, failed, cpu_seconds,
       nullif(shard, 0) AS shard, nullif(shards, 0) AS shards
FROM run;

CREATE VIEW results AS
SELECT rc.run, s.app, s.name AS shader, s.stage,
       nullif(lower(hex(r.source)), '') AS source, nullif(r.wave, 0) AS wave,
       r.failure IS NULL AS compiled
FROM run_chunk rc
CROSS JOIN chunk c ON c.id = rc.chunk
CROSS JOIN json_each(c.results) member
CROSS JOIN result r ON r.id = member.value
CROSS JOIN shader s ON s.id = r.shader;

CREATE VIEW stats AS
SELECT rc.run, s.app, s.name AS shader, s.stage, st.name AS statistic,
       json_extract(r.vals, '$[' || st.position || ']') AS value
FROM run_chunk rc
CROSS JOIN chunk c ON c.id = rc.chunk
CROSS JOIN json_each(c.results) member
CROSS JOIN result r ON r.id = member.value
CROSS JOIN shader s ON s.id = r.shader
CROSS JOIN statistic st ON st.run = rc.run
WHERE json_extract(r.vals, '$[' || st.position || ']') IS NOT NULL;

CREATE VIEW failures AS
SELECT rc.run, s.app, s.name AS shader, s.stage, f.kind, f.detail, f.trace
FROM run_chunk rc
CROSS JOIN chunk c ON c.id = rc.chunk
CROSS JOIN json_each(c.results) member
CROSS JOIN result r ON r.id = member.value
CROSS JOIN failure f ON f.id = r.failure
CROSS JOIN shader s ON s.id = r.shader;

CREATE VIEW changes AS
SELECT before_run, after_run, app, shader, stage, statistic, before_value, after_value,
       CASE WHEN better = 'neither' THEN 'changed'
            WHEN (after_value > before_value) = (better = 'more') THEN 'helped'
            ELSE 'hurt' END AS verdict
FROM (
    SELECT b.run AS before_run, a.run AS after_run, s.app, s.name AS shader, s.stage,
           bst.name AS statistic, ast.better,
           json_extract(br.vals, '$[' || bst.position || ']') AS before_value,
           json_extract(ar.vals, '$[' || ast.position || ']') AS after_value
    FROM run_chunk b
    CROSS JOIN run_chunk a ON a.slot = b.slot
    CROSS JOIN chunk bc ON bc.id = b.chunk
    CROSS JOIN chunk ac ON ac.id = a.chunk
    CROSS JOIN json_each(bc.results) bm
    CROSS JOIN result br ON br.id = bm.value
    CROSS JOIN json_each(ac.results) am
    CROSS JOIN result ar ON ar.id = am.value AND ar.shader = br.shader
    CROSS JOIN shader s ON s.id = br.shader
    CROSS JOIN statistic bst ON bst.run = b.run
    CROSS JOIN statistic ast ON ast.run = a.run AND ast.name = bst.name
    WHERE br.id <> ar.id OR bst.position <> ast.position
)
WHERE before_value <> after_value;

CREATE VIEW verdicts AS
SELECT v.run, s.app, s.name AS shader, s.stage, v.status, v.reason, v.blocks, v.blocks_run,
       v.output, v.lane, v.want, v.got, v.seed, v.pass, v.rules, v.command
FROM verdict v
CROSS JOIN shader s ON s.id = v.shader;

CREATE VIEW timings AS
SELECT t.run, t.kind, t.name, s.key + 1 AS repeat, s.value AS seconds,
       json_extract(t.work, '$[' || s.key || ']') AS work
FROM timing t
CROSS JOIN json_each(t.seconds) s;

CREATE VIEW baselines AS
SELECT series, run FROM baseline;

CREATE VIEW firings AS
SELECT run, name, times, shaders FROM fired;

CREATE VIEW warnings AS
SELECT run, message FROM warning;
