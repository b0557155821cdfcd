-- The evidence. One row is one commit: its records as JSON Lines, exactly as they were hashed,
-- and the checkpoint that covers them and all before.
CREATE TABLE record_groups (
    first_seq  INTEGER PRIMARY KEY,
    records    TEXT NOT NULL,
    checkpoint TEXT NOT NULL
) STRICT;

-- Roots of whole subtrees of 256 records or more. Smaller ones are hashed again when needed.
CREATE TABLE tree_nodes (
    level    INTEGER NOT NULL,
    position INTEGER NOT NULL,
    hash     BLOB NOT NULL,
    PRIMARY KEY (level, position)
) STRICT, WITHOUT ROWID;

-- Which groups may mention a run, a session, a trace, a clearance or a receipt.
CREATE TABLE mentions (
    term      INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    PRIMARY KEY (term, first_seq)
) STRICT, WITHOUT ROWID;

-- The gate's state, written in the same transaction as the records that explain it.
CREATE TABLE clearances (
    subject      TEXT NOT NULL,
    id           BLOB NOT NULL,
    clearance    TEXT NOT NULL,
    forget_after INTEGER,
    spend        TEXT,
    PRIMARY KEY (subject, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE attempts (
    key       TEXT NOT NULL,
    host      TEXT NOT NULL,
    attempt   TEXT NOT NULL,
    expires   INTEGER NOT NULL,
    in_flight INTEGER NOT NULL,
    PRIMARY KEY (key, host)
) STRICT, WITHOUT ROWID;

CREATE INDEX attempts_by_expiry ON attempts (expires);
CREATE INDEX attempts_in_flight ON attempts (in_flight) WHERE in_flight;
