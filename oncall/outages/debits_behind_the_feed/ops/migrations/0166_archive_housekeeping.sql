-- PAY-680
CREATE OR REPLACE PROCEDURE archive_debits() LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    WITH moved AS (DELETE FROM debit_queue WHERE id <= (SELECT position FROM feed_offsets WHERE consumer = 'bacs') RETURNING *)
    INSERT INTO debit_archive SELECT * FROM moved;
    PERFORM setval('debit_queue_id_seq', coalesce(max(id), 0) + 1, false) FROM debit_queue;
    ANALYZE debit_archive;
END $$;
