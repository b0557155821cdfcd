-- PostgreSQL's default compression takes longer than the rest of a commit. A server that is too old
-- for LZ4, or was built without it, keeps the default.
DO $$ BEGIN
    EXECUTE 'ALTER TABLE record_groups ALTER COLUMN records SET COMPRESSION lz4';
EXCEPTION WHEN feature_not_supported OR syntax_error THEN
    NULL;
END $$;
