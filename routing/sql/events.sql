-- Gives committed events with an id past `settled` their place in the feed. routing/events/feed.py explains the rest.
-- Ids cannot serve as that place: they commit out of order, so a reader would skip an event that committed late.
CREATE OR REPLACE FUNCTION routing_number_events(
    most integer, settled bigint, OUT numbered integer, OUT oldest_writer bigint, OUT last_id bigint, OUT own_xid bigint
)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_sort = off SET jit = off AS $$
DECLARE
    ids bigint[];
    numbers bigint[];
BEGIN
    numbered := 0;
    oldest_writer := pg_snapshot_xmin(pg_current_snapshot())::text;
    last_id := (SELECT last_value FROM routing_event_id_seq);
    -- Ids can only have gone back if this is another database.
    settled := CASE WHEN settled <= last_id THEN settled ELSE 0 END;
    PERFORM FROM routing_event WHERE sequence IS NULL AND id > settled ORDER BY id LIMIT 1;
    IF NOT FOUND THEN RETURN; END IF;

    own_xid := pg_current_xact_id()::text;
    -- One numberer at a time, until it commits, so that numbers become visible in order.
    PERFORM pg_advisory_xact_lock('routing_event'::regclass::oid::bigint);
    ids := ARRAY(SELECT id FROM routing_event WHERE sequence IS NULL AND id > settled ORDER BY id LIMIT most);
    numbers := ARRAY(SELECT nextval('routing_event_sequence') FROM unnest(ids));
    -- Not a join: planned while the table was tiny, one would compare every event with every id.
    -- width_bucket finds an id's place by binary search.
    UPDATE routing_event SET sequence = numbers[width_bucket(id, ids)] WHERE id = ANY(ids);
    GET DIAGNOSTICS numbered = ROW_COUNT;
END $$;
