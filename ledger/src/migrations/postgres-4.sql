-- The text of each policy that has been in force, once, under the `text_sha256` of its records.
-- Archiving keeps it, as it keeps those records.
CREATE TABLE policy_texts (
    digest BYTEA PRIMARY KEY,
    text   BYTEA NOT NULL
);
