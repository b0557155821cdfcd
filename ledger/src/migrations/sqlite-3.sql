-- What each session has read. The row of a label itself never expires, and has no hashes.
CREATE TABLE labels (
    subject TEXT NOT NULL,
    label   TEXT NOT NULL,
    id      BLOB NOT NULL,
    log     INTEGER NOT NULL,
    expires INTEGER,
    entry   TEXT NOT NULL,
    hashes  BLOB NOT NULL,
    PRIMARY KEY (subject, label, id)
) STRICT;

CREATE INDEX labels_by_expiry ON labels (expires) WHERE expires IS NOT NULL;

-- The key of those hashes.
CREATE TABLE label_key (secret TEXT NOT NULL) STRICT;

INSERT INTO label_key VALUES (hex(randomblob(32)));
