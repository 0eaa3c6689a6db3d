-- Reading the queue. These are functions so that they carry their own planner settings: a plan cached while the
-- table was small must not become a sequential scan when a backlog arrives.

-- The tickets that an agent may be given, inside a window of age and deadline. Inlined into each caller.
CREATE OR REPLACE FUNCTION routing_open_tickets(
    asker bigint, clock timestamptz, passed bigint[], min_wait interval, due_after interval, due_within interval
) RETURNS TABLE (id bigint, category_id bigint, waiting_since timestamptz)
LANGUAGE sql STABLE AS $$
    SELECT id, category_id, waiting_since FROM tickets_ticket
    WHERE status = 'queued' AND ready
      AND waiting_since <= coalesce(clock - min_wait, 'infinity')
      AND coalesce(due_at, 'infinity') > coalesce(clock + due_after, '-infinity')
      AND coalesce(due_at, 'infinity') <= coalesce(clock + due_within, 'infinity')
      AND (held_until IS NULL OR held_until <= clock OR previous_agent_id = asker)
      AND id <> ALL(passed)
$$;

-- The oldest `depth` tickets (NULL: all) of each class, found category by category. Inlined too.
-- The heads of the categories show which of them hold the oldest tickets, and only those are read deeper.
CREATE OR REPLACE FUNCTION routing_probe(asker bigint, clock timestamptz, passed bigint[], classes jsonb, depth integer)
RETURNS SETOF bigint
LANGUAGE sql STABLE AS $$
    SELECT oldest.id
    FROM jsonb_to_recordset(classes)
        AS class (categories bigint[], per_category integer, min_wait interval, due_after interval, due_within interval),
    LATERAL (
        SELECT array_agg(DISTINCT category_id) AS leaders,
               CASE WHEN count(*) = depth THEN max(waiting_since) ELSE 'infinity' END AS newest
        FROM (
            SELECT head.* FROM unnest(class.categories) category, LATERAL (
                SELECT *
                FROM routing_open_tickets(asker, clock, passed, class.min_wait, class.due_after, class.due_within)
                WHERE category_id = category AND (
                    -- Finding a deadline window empty by age would mean reading the whole category.
                    class.due_within IS NULL OR (
                        SELECT due_at FROM tickets_ticket
                        WHERE status = 'queued' AND ready AND category_id = category
                          AND due_at > coalesce(clock + class.due_after, '-infinity')
                        ORDER BY due_at LIMIT 1
                    ) <= clock + class.due_within
                )
                ORDER BY waiting_since, id LIMIT class.per_category
            ) head
            ORDER BY waiting_since, id LIMIT depth
        ) heads
    ) front,
    LATERAL (
        SELECT deeper.id FROM unnest(front.leaders) category, LATERAL (
            SELECT * FROM routing_open_tickets(asker, clock, passed, class.min_wait, class.due_after, class.due_within)
            WHERE category_id = category AND waiting_since <= front.newest ORDER BY waiting_since, id LIMIT depth
        ) deeper
        ORDER BY waiting_since, id LIMIT depth
    ) oldest
$$;

-- The oldest `depth` tickets of a class among the first `reach` of the whole queue. NULL if that does not settle it.
CREATE OR REPLACE FUNCTION routing_walk(
    asker bigint, clock timestamptz, passed bigint[], min_wait interval, due_after interval, due_within interval,
    members bytea, depth integer, reach integer
) RETURNS bigint[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    horizon record;
    walked bigint[];
BEGIN
    SELECT waiting_since, id INTO horizon FROM tickets_ticket
    WHERE status = 'queued' AND ready AND category_id > 0 ORDER BY waiting_since, id OFFSET reach LIMIT 1;
    walked := ARRAY(
        SELECT id FROM routing_open_tickets(asker, clock, passed, min_wait, due_after, due_within)
        WHERE category_id > 0
          AND (waiting_since, id) <= (coalesce(horizon.waiting_since, 'infinity'), coalesce(horizon.id, 0))
          AND CASE WHEN category_id < 8 * length(members) THEN get_bit(members, category_id) = 1 END
        ORDER BY waiting_since, id LIMIT depth
    );
    RETURN CASE WHEN cardinality(walked) = depth OR horizon.id IS NULL THEN walked END;
END $$;

-- As routing_probe, for classes of so many categories that it pays to try other ways first.
CREATE OR REPLACE FUNCTION routing_probe_wide(
    asker bigint, clock timestamptz, passed bigint[], classes jsonb, depth integer
) RETURNS bigint[]
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    few CONSTANT integer := 500;
    winners bigint[] := '{}';
    found_ids bigint[];
    class record;
    ids bigint[];
    rare jsonb;
BEGIN
    FOR class IN SELECT * FROM jsonb_to_recordset(classes)
        AS (members bytea, categories text, min_wait interval, due_after interval, due_within interval)
    LOOP
        -- A class that is common in the queue is found at its oldest end.
        found_ids := routing_walk(
            asker, clock, passed, class.min_wait, class.due_after, class.due_within, class.members, depth, 64 * depth
        );
        IF found_ids IS NULL THEN
            -- One that agents keep drained has few tickets, or none, and a single scan finds all their categories.
            ids := class.categories::bigint[];
            found_ids := ARRAY(
                SELECT category_id FROM tickets_ticket WHERE status = 'queued' AND ready AND category_id = ANY(ids)
                ORDER BY category_id LIMIT few
            );
            IF cardinality(found_ids) < few THEN
                ids := ARRAY(SELECT DISTINCT unnest(found_ids));
                found_ids := NULL;
            ELSE
                found_ids := routing_walk(
                    asker, clock, passed, class.min_wait, class.due_after, class.due_within, class.members, depth,
                    2 * cardinality(ids)
                );
            END IF;
        END IF;
        IF found_ids IS NULL THEN
            rare := jsonb_build_array(jsonb_build_object(
                'categories', ids::text, 'per_category', 1,
                'min_wait', class.min_wait, 'due_after', class.due_after, 'due_within', class.due_within
            ));
            found_ids := ARRAY(SELECT * FROM routing_probe(asker, clock, passed, rare, depth));
        END IF;
        winners := winners || found_ids;
    END LOOP;
    RETURN winners;
END $$;

-- The tickets that could win, from the first group that has any. `plan` is written by routing/backlog/postgres.py.
-- With no tickets it returns one row that holds only the categories' revision.
CREATE OR REPLACE FUNCTION routing_fetch(
    asker bigint, clock timestamptz, passed_since timestamptz, plan jsonb, depth integer, with_data boolean
) RETURNS TABLE (
    categories_revision bigint, group_position integer,
    id bigint, external_id varchar, revision integer, category_id bigint,
    created_at timestamptz, waiting_since timestamptz, due_at timestamptz, data jsonb
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_sort = off SET jit = off AS $$
DECLARE
    passed bigint[] := ARRAY(
        SELECT ticket_id FROM routing_assignment
        WHERE agent_id = asker AND status IN ('released', 'declined', 'expired') AND ended_at > passed_since
    );
BEGIN
    RETURN QUERY
    SELECT r.categories, first.position, t.id, t.external_id, t.revision, t.category_id,
           t.created_at, t.waiting_since, t.due_at, CASE WHEN with_data THEN t.data END
    FROM tickets_revision r
    LEFT JOIN (
        -- The groups arrive in order, so the limit stops at the first that has tickets.
        SELECT (entry ->> 'position')::integer AS position, found.ids
        FROM jsonb_array_elements(plan) WITH ORDINALITY AS groups (entry, place), LATERAL (
            SELECT ARRAY(SELECT * FROM routing_probe(asker, clock, passed, entry -> 'narrow', depth))
                || routing_probe_wide(asker, clock, passed, entry -> 'wide', depth) AS ids
            OFFSET 0
        ) found
        WHERE found.ids <> '{}' ORDER BY place LIMIT 1
    ) first ON true
    LEFT JOIN tickets_ticket t ON t.id = ANY(first.ids);
END $$;

-- The categories (of `among`; NULL: of all) with a ticket inside a group's window that is not held for anyone.
CREATE OR REPLACE FUNCTION routing_waiting_categories(
    clock timestamptz, min_wait interval, due_within interval, among bigint[]
) RETURNS bigint[]
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_sort = off SET jit = off AS $$
BEGIN
    -- Jumps from one category to the next in the index, without reading the tickets between.
    among := coalesce(among, ARRAY(
        WITH RECURSIVE found (category) AS (
            SELECT 0::bigint
            UNION ALL
            SELECT (
                SELECT category_id FROM tickets_ticket
                WHERE status = 'queued' AND ready AND category_id > category ORDER BY category_id LIMIT 1
            ) FROM found WHERE category IS NOT NULL
        )
        SELECT category FROM found WHERE category > 0
    ));
    RETURN ARRAY(
        SELECT category FROM unnest(among) category, LATERAL (
            SELECT FROM routing_open_tickets(NULL, clock, '{}', min_wait, NULL, due_within)
            WHERE category_id = category ORDER BY waiting_since LIMIT 1
        ) head
    );
END $$;
