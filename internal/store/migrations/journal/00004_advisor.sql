-- +goose Up
CREATE TABLE dives (
    id     INTEGER PRIMARY KEY,
    at     INTEGER NOT NULL, -- microseconds since 1970, in market time
    trace  TEXT NOT NULL,
    symbol TEXT NOT NULL,
    key    TEXT,             -- the hash of the evidence, if the verdict may be given again
    result TEXT NOT NULL     -- JSON
) STRICT;
CREATE INDEX dives_by_key ON dives (key);
CREATE INDEX dives_by_symbol ON dives (symbol);

CREATE TABLE model_calls (
    id               INTEGER PRIMARY KEY,
    at               INTEGER NOT NULL,
    trace            TEXT NOT NULL,
    member           TEXT NOT NULL,
    model            TEXT NOT NULL,
    system           TEXT NOT NULL,
    prompt           TEXT NOT NULL,
    reply            TEXT NOT NULL,
    prompt_tokens    INTEGER NOT NULL,
    generated_tokens INTEGER NOT NULL,
    took_ns          INTEGER NOT NULL,
    load_ns          INTEGER NOT NULL,
    error            TEXT NOT NULL
) STRICT;
CREATE INDEX model_calls_by_trace ON model_calls (trace);

CREATE TABLE note_vectors (
    key    TEXT PRIMARY KEY, -- a hash of the model and the passage
    vector BLOB NOT NULL     -- little-endian float32
) STRICT;
