-- PostgreSQL's default compression takes longer than the rest of a commit. The default stays if the
-- server has no LZ4, if this user does not own the table, or if a long reader such as pg_dump has
-- it. Running replicas cannot commit while this waits for its lock.
DO $$ BEGIN
    SET LOCAL lock_timeout = '2s';
    EXECUTE 'ALTER TABLE record_groups ALTER COLUMN records SET COMPRESSION lz4';
EXCEPTION WHEN feature_not_supported OR syntax_error OR insufficient_privilege OR lock_not_available THEN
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
