-- A file holds one log. Its generated `log` columns take no room,
-- and let the same queries serve PostgreSQL.

-- The evidence. One row is one commit: its records as JSON Lines, exactly as they were hashed,
-- and the checkpoint that covers them and all before.
CREATE TABLE record_groups (
    first_seq  INTEGER PRIMARY KEY,
    records    TEXT NOT NULL,
    checkpoint TEXT NOT NULL,
    log        INTEGER AS (0)
) STRICT;

-- Roots of whole subtrees of 256 records or more. Smaller ones are hashed again when needed.
CREATE TABLE tree_nodes (
    level    INTEGER NOT NULL,
    position INTEGER NOT NULL,
    hash     BLOB NOT NULL,
    log      INTEGER AS (0),
    PRIMARY KEY (level, position)
) STRICT, WITHOUT ROWID;

-- Which groups may mention a run, a session, a trace, a clearance or a receipt.
CREATE TABLE mentions (
    term      INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    log       INTEGER AS (0),
    PRIMARY KEY (term, first_seq)
) STRICT, WITHOUT ROWID;

-- Where a log begins, if its first `size` records have been archived, and their checkpoint.
CREATE TABLE pruned (
    log        INTEGER PRIMARY KEY,
    size       INTEGER NOT NULL,
    checkpoint TEXT NOT NULL
) STRICT;

-- Archived records that later ones may rest on, each under the term by which it is looked for.
CREATE TABLE kept_records (
    log          INTEGER NOT NULL,
    seq          INTEGER NOT NULL,
    term         INTEGER NOT NULL,
    record       TEXT NOT NULL,
    needed_until INTEGER,
    PRIMARY KEY (log, seq)
) STRICT;

CREATE INDEX kept_by_term ON kept_records (log, term, seq);
CREATE INDEX kept_by_expiry ON kept_records (log, needed_until) WHERE needed_until IS NOT NULL;

-- The leaf hashes of archived records, by block of 256, where a proof may still need them.
CREATE TABLE pruned_leaves (
    log    INTEGER NOT NULL,
    block  INTEGER NOT NULL,
    hashes BLOB NOT NULL,
    PRIMARY KEY (log, block)
) STRICT;

-- The gate's state, written in the same transaction as the records that explain it.
CREATE TABLE clearances (
    subject      TEXT NOT NULL,
    id           BLOB NOT NULL,
    clearance    TEXT NOT NULL,
    forget_after INTEGER,
    spend        TEXT,
    -- The log that recorded it, and the token with which others can record it too.
    log          INTEGER NOT NULL,
    token        TEXT,
    PRIMARY KEY (subject, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE attempts (
    subject   TEXT NOT NULL,
    host      TEXT NOT NULL,
    receipt   TEXT NOT NULL,
    attempt   TEXT NOT NULL,
    expires   INTEGER NOT NULL,
    -- While it has no outcome: the log of the sidecar that sent it.
    in_flight INTEGER,
    PRIMARY KEY (subject, host)
) STRICT, WITHOUT ROWID;

CREATE INDEX attempts_by_expiry ON attempts (expires);
CREATE INDEX attempts_in_flight ON attempts (in_flight) WHERE in_flight IS NOT NULL;

-- What has been spent of an allowance, by the time at which it comes back.
CREATE TABLE charges (
    subject TEXT NOT NULL,
    expires INTEGER NOT NULL,
    log     INTEGER NOT NULL,
    amount  INTEGER NOT NULL,
    PRIMARY KEY (subject, expires, log)
) STRICT, WITHOUT ROWID;

CREATE INDEX charges_by_expiry ON charges (expires);

-- `agent` is JSON: a name, or null for the halt of everything.
CREATE TABLE halts (
    agent TEXT PRIMARY KEY,
    halt  TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE VIEW facts (subject, kind, fact, detail, forget_after, amount, log, token) AS
SELECT subject, 'clearance', clearance, spend, forget_after, NULL, log, token FROM clearances
UNION ALL
SELECT subject, 'attempt', attempt, host, NULL, NULL, in_flight, NULL FROM attempts
UNION ALL
SELECT subject, 'charge', '', NULL, expires, amount, NULL, NULL FROM charges
UNION ALL
SELECT 'halts', 'halt', halt, NULL, NULL, NULL, NULL, NULL FROM halts;
