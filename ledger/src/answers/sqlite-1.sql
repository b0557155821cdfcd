-- `position` counts the bytes of all answers before this one, so the oldest are one range.
CREATE TABLE answers (
    log      INTEGER NOT NULL,
    position INTEGER PRIMARY KEY,
    size     INTEGER NOT NULL,
    receipt  TEXT NOT NULL UNIQUE,
    expires  INTEGER NOT NULL,
    status   INTEGER NOT NULL,
    headers  BLOB NOT NULL,
    trailers BLOB,
    body     BLOB NOT NULL
) STRICT;

CREATE INDEX answers_by_expiry ON answers (expires);
