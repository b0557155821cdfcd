-- Questions to people, which are no part of the ledger. The two columns that show the request come
-- last, so that a scan does not read them. They are erased when the question ends.
CREATE TABLE questions (
    id       TEXT PRIMARY KEY,
    -- Each change adds one, and is made only if no other has come in between.
    version  INTEGER NOT NULL,
    -- The digest that a person's verdict names.
    digest   TEXT NOT NULL,
    -- While it is pending: a number that tells it from the questions of identical requests.
    slot     INTEGER,
    run      TEXT NOT NULL,
    -- While its caller waits: the log of the sidecar that holds the request.
    holder   INTEGER,
    expires  INTEGER NOT NULL,
    -- Whether it is pending, or a webhook has yet to be notified of it.
    active   INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    question TEXT NOT NULL,
    summary  TEXT,
    content  TEXT,
    UNIQUE (digest, slot)
) STRICT;

CREATE INDEX questions_active ON questions (id) WHERE active;
CREATE INDEX questions_pending ON questions (id, run, holder, expires, size) WHERE slot IS NOT NULL;
CREATE INDEX questions_ended ON questions (expires) WHERE NOT active;
