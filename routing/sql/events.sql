-- Gives committed events their place in the feed, and returns how many it numbered.
-- Ids cannot serve as that place: they commit out of order, so a reader would skip an event that committed late.
CREATE OR REPLACE FUNCTION routing_number_events(most integer) RETURNS integer
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_sort = off SET jit = off AS $$
DECLARE
    numbered integer;
BEGIN
    PERFORM FROM routing_event WHERE sequence IS NULL ORDER BY id LIMIT 1;
    IF NOT FOUND THEN RETURN 0; END IF;
    -- One numberer at a time, until it commits, so that numbers become visible in order.
    PERFORM pg_advisory_xact_lock('routing_event'::regclass::oid::bigint);
    WITH batch AS MATERIALIZED (
        SELECT id, nextval('routing_event_sequence') AS number
        FROM (SELECT id FROM routing_event WHERE sequence IS NULL ORDER BY id LIMIT most) oldest
    )
    UPDATE routing_event SET sequence = batch.number FROM batch WHERE routing_event.id = batch.id;
    GET DIAGNOSTICS numbered = ROW_COUNT;
    RETURN numbered;
END $$;
