-- +goose Up
CREATE TABLE watchlist (
    symbol TEXT PRIMARY KEY
) STRICT;

-- Prices are millionths of a dollar. A side that is not watched is zero.
CREATE TABLE alerts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    symbol    TEXT NOT NULL,
    below     INTEGER NOT NULL,
    above     INTEGER NOT NULL,
    condition TEXT NOT NULL
) STRICT;

-- The warnings already given, so that each is given once.
CREATE TABLE warned (
    key TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
