-- +goose Up
-- Open positions, intents and recent orders, as one JSON document that is replaced whole.
CREATE TABLE desk (
    id     INTEGER PRIMARY KEY CHECK (id = 1),
    ledger TEXT NOT NULL
) STRICT;
