-- PostgreSQL's default compression takes longer than the rest of a commit. A server that is too old
-- for LZ4, or was built without it, keeps the default.
DO $$ BEGIN
    EXECUTE 'ALTER TABLE record_groups ALTER COLUMN records SET COMPRESSION lz4';
EXCEPTION WHEN feature_not_supported OR syntax_error THEN
    NULL;
END $$;

-- Takes a round's locks in the order given, and then reads its subjects, in one round trip. Each
-- statement of a volatile function sees all that was committed before that statement began.
CREATE FUNCTION lock_and_read(ids BIGINT[], exclusive BOOLEAN[], subjects TEXT[], at BIGINT)
RETURNS SETOF facts LANGUAGE plpgsql VOLATILE AS $$ BEGIN
    PERFORM CASE WHEN is_exclusive THEN pg_advisory_xact_lock(id)
                 ELSE pg_advisory_xact_lock_shared(id) END
    FROM unnest(ids, exclusive) AS locks (id, is_exclusive);
    RETURN QUERY SELECT * FROM facts
    WHERE subject = ANY(subjects) AND (forget_after IS NULL OR forget_after > at);
END $$;
