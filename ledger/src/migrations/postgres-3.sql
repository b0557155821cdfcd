-- What each session has read. The row of a label itself never expires, and has no hashes. A
-- replica has rows of its own, so that no two wait for each other's rows.
CREATE TABLE labels (
    subject TEXT COLLATE "C" NOT NULL,
    label   TEXT COLLATE "C" NOT NULL,
    id      BYTEA NOT NULL,
    log     BIGINT NOT NULL,
    expires BIGINT,
    entry   TEXT NOT NULL,
    hashes  BYTEA NOT NULL,
    PRIMARY KEY (subject, label, id, log)
);

CREATE INDEX labels_by_expiry ON labels (expires) WHERE expires IS NOT NULL;

-- The key of those hashes, which all replicas use.
CREATE TABLE label_key (secret TEXT NOT NULL);

INSERT INTO label_key VALUES (gen_random_uuid()::text || gen_random_uuid()::text);
