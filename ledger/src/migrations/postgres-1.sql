-- Each replica writes a log of its own, signed with its own key.
CREATE TABLE logs (
    id        BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key       TEXT NOT NULL UNIQUE,
    -- Drawn at random by each process that starts with this key. Only the latest may write.
    writer    BIGINT NOT NULL,
    size      BIGINT NOT NULL,
    heartbeat TIMESTAMPTZ NOT NULL
);

-- The evidence. One row is one commit: its records as JSON Lines, exactly as they were hashed,
-- and the checkpoint that covers them and all before.
CREATE TABLE record_groups (
    log        BIGINT NOT NULL,
    first_seq  BIGINT NOT NULL,
    records    TEXT NOT NULL,
    checkpoint TEXT NOT NULL,
    PRIMARY KEY (log, first_seq)
);

-- Roots of whole subtrees of 256 records or more. Smaller ones are hashed again when needed.
CREATE TABLE tree_nodes (
    log      BIGINT NOT NULL,
    level    BIGINT NOT NULL,
    position BIGINT NOT NULL,
    hash     BYTEA NOT NULL,
    PRIMARY KEY (log, level, position)
);

-- Which groups may mention a run, a session, a trace, a clearance or a receipt.
CREATE TABLE mentions (
    term      BIGINT NOT NULL,
    log       BIGINT NOT NULL,
    first_seq BIGINT NOT NULL,
    PRIMARY KEY (term, log, first_seq)
);

-- Where a log begins, if its first `size` records have been archived, and their checkpoint.
CREATE TABLE pruned (
    log        BIGINT PRIMARY KEY,
    size       BIGINT NOT NULL,
    checkpoint TEXT NOT NULL
);

-- Archived records that later ones may rest on, each under the term by which it is looked for.
CREATE TABLE kept_records (
    log          BIGINT NOT NULL,
    seq          BIGINT NOT NULL,
    term         BIGINT NOT NULL,
    record       TEXT NOT NULL,
    needed_until BIGINT,
    PRIMARY KEY (log, seq)
);

CREATE INDEX kept_by_term ON kept_records (log, term, seq);
CREATE INDEX kept_by_expiry ON kept_records (log, needed_until) WHERE needed_until IS NOT NULL;

-- The leaf hashes of archived records, by block of 256, where a proof may still need them.
CREATE TABLE pruned_leaves (
    log    BIGINT NOT NULL,
    block  BIGINT NOT NULL,
    hashes BYTEA NOT NULL,
    PRIMARY KEY (log, block)
);

-- The gate's state, written in the same transaction as the records that explain it. A replica
-- has rows of its own for clearances and charges, so that no two wait for each other's rows.
CREATE TABLE clearances (
    subject      TEXT COLLATE "C" NOT NULL,
    id           BYTEA NOT NULL,
    clearance    TEXT NOT NULL,
    forget_after BIGINT,
    spend        TEXT,
    -- The log that recorded it, and the token with which others can record it too.
    log          BIGINT NOT NULL,
    token        TEXT,
    PRIMARY KEY (subject, id, log)
);

CREATE TABLE attempts (
    subject   TEXT COLLATE "C" NOT NULL,
    host      TEXT NOT NULL,
    receipt   TEXT NOT NULL,
    attempt   TEXT NOT NULL,
    expires   BIGINT NOT NULL,
    -- While it has no outcome: the log of the sidecar that sent it.
    in_flight BIGINT,
    PRIMARY KEY (subject, host)
);

CREATE INDEX attempts_by_expiry ON attempts (expires);
CREATE INDEX attempts_in_flight ON attempts (in_flight) WHERE in_flight IS NOT NULL;

-- What has been spent of an allowance, by the time at which it comes back.
CREATE TABLE charges (
    subject TEXT COLLATE "C" NOT NULL,
    expires BIGINT NOT NULL,
    log     BIGINT NOT NULL,
    amount  BIGINT NOT NULL,
    PRIMARY KEY (subject, expires, log)
);

CREATE INDEX charges_by_expiry ON charges (expires);

-- `agent` is JSON: a name, or null for the halt of everything.
CREATE TABLE halts (
    agent TEXT PRIMARY KEY,
    halt  TEXT NOT NULL
);

-- An attempt whose sidecar has fallen silent is no longer in flight: its outcome is unknown.
CREATE VIEW facts (subject, kind, fact, detail, forget_after, amount, log, token) AS
SELECT subject, 'clearance'::text, clearance, spend, forget_after, NULL::bigint, log, token
FROM clearances
UNION ALL
SELECT subject, 'attempt'::text, attempt, host, NULL::bigint, NULL::bigint,
       (SELECT id FROM logs WHERE id = in_flight AND heartbeat > now() - interval '10 seconds'),
       NULL::text
FROM attempts
UNION ALL
SELECT subject, 'charge'::text, ''::text, NULL::text, expires, sum(amount)::bigint, NULL::bigint,
       NULL::text
FROM charges GROUP BY subject, expires
UNION ALL
SELECT 'halts'::text, 'halt'::text, halt, NULL::text, NULL::bigint, NULL::bigint, NULL::bigint,
       NULL::text
FROM halts;

-- Answers kept for retries, which are no part of the ledger. `position` counts the bytes of all
-- that the same replica kept before, so its oldest are one range.
CREATE TABLE answers (
    log      BIGINT NOT NULL,
    position BIGINT NOT NULL,
    size     BIGINT NOT NULL,
    receipt  TEXT NOT NULL UNIQUE,
    expires  BIGINT NOT NULL,
    status   BIGINT NOT NULL,
    headers  BYTEA NOT NULL,
    trailers BYTEA,
    body     BYTEA NOT NULL,
    PRIMARY KEY (log, position)
);

CREATE INDEX answers_by_expiry ON answers (expires);
