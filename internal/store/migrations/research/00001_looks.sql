-- +goose Up
-- Every period that a search has seen or a lock-box test has spent. A row is
-- written before the look, and never changed.
CREATE TABLE looks (
    id          INTEGER PRIMARY KEY,
    at          TEXT    NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    symbol      TEXT    NOT NULL,
    -- 'search daily', 'search intraday' or 'test'
    kind        TEXT    NOT NULL,
    -- Days from 1970-01-01.
    first_day   INTEGER NOT NULL,
    last_day    INTEGER NOT NULL,
    -- The rises and falls of the last closes, which give away a renamed file.
    fingerprint TEXT    NOT NULL,
    UNIQUE (symbol, kind, first_day, last_day, fingerprint)
) STRICT;
