-- +goose Up
-- The books store what each source said, repeats included. Lots and gains are worked out from it.
CREATE TABLE sources (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    hash           TEXT NOT NULL UNIQUE,
    name           TEXT NOT NULL,
    format         TEXT NOT NULL,
    origin         INTEGER NOT NULL,
    account_stated INTEGER NOT NULL,
    at             INTEGER NOT NULL, -- seconds since 1970
    report         TEXT NOT NULL     -- JSON: counts and rejected rows
) STRICT;

-- Decimals are text, so that they stay exact. Dates are days since 1970.
CREATE TABLE records (
    source    INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    line      INTEGER NOT NULL,
    account   TEXT NOT NULL,
    kind      TEXT NOT NULL,
    date      INTEGER NOT NULL,
    second    INTEGER NOT NULL,
    settled   INTEGER NOT NULL,
    symbol    TEXT NOT NULL,
    effect    TEXT NOT NULL,
    quantity  TEXT NOT NULL,
    price     TEXT NOT NULL,
    fees      TEXT NOT NULL,
    amount    TEXT NOT NULL,
    reference TEXT NOT NULL,
    details   TEXT NOT NULL, -- JSON, or empty
    PRIMARY KEY (source, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE drafts (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    hash     TEXT NOT NULL UNIQUE,
    name     TEXT NOT NULL,
    account  TEXT NOT NULL,
    at       INTEGER NOT NULL,
    text     TEXT NOT NULL, -- what the model was shown, unless it was a picture
    document TEXT NOT NULL  -- JSON: what the model copied
) STRICT;

-- The latest chain of each stock that came as a file or a screenshot.
CREATE TABLE chains (
    symbol TEXT PRIMARY KEY,
    date   INTEGER NOT NULL,
    chain  TEXT NOT NULL -- JSON
) STRICT;

-- What a chain showed of an option on a day.
CREATE TABLE conditions (
    symbol     TEXT NOT NULL,
    date       INTEGER NOT NULL,
    practice   INTEGER NOT NULL,
    at_trade   INTEGER NOT NULL,
    conditions TEXT NOT NULL, -- JSON
    PRIMARY KEY (symbol, date, practice)
) STRICT, WITHOUT ROWID;

-- The hashes of files that Outcry wrote, which alone it will write over.
CREATE TABLE exports (hash TEXT PRIMARY KEY) STRICT;

-- Counts the changes, so that a process knows when what it has worked out is stale.
CREATE TABLE revision (number INTEGER NOT NULL) STRICT;
INSERT INTO revision VALUES (0);
