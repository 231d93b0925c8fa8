-- +goose Up
CREATE TABLE trail (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL, -- microseconds since 1970
    trace   TEXT NOT NULL,
    kind    TEXT NOT NULL,
    summary TEXT NOT NULL,
    detail  TEXT NOT NULL     -- JSON
) STRICT;
CREATE INDEX trail_by_trace ON trail (trace);
CREATE INDEX trail_by_kind ON trail (kind);
