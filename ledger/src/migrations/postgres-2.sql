-- When the store was last restored from a backup. No allow that was issued earlier is accepted.
CREATE TABLE last_restore (
    id   BIGINT PRIMARY KEY CHECK (id = 0),
    time BIGINT NOT NULL
);
