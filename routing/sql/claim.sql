-- The only two places where an assignment starts or ends, and so where an agent's load changes.
-- Locks are always taken in one order: teams, then agents, then tickets (each by id), then anything else.

-- Gives a ticket to an agent, if both are still as they were read.
-- Returns no row if the agent has changed, and a row of NULLs if only the ticket has.
CREATE OR REPLACE FUNCTION routing_claim(
    taker bigint, taker_revision bigint, taker_claims bigint, wanted bigint, wanted_revision integer,
    new_status text, by_hand boolean, clock timestamptz, expiry timestamptz, cause text, request_key text,
    workflow_name text, version_number integer, group_name text, final_score float8, why jsonb
) RETURNS TABLE (new_id bigint, ticket_subject text, ticket_data jsonb)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    since timestamptz;
    overdue boolean;
BEGIN
    PERFORM FROM agents_agent
    WHERE id = taker AND (by_hand OR (
        status = 'available'
        AND load < capacity
        AND revision = taker_revision
        -- Limits were checked against the tickets they held, so they must not have taken another since.
        AND (limits = '{}' OR claims = taker_claims)
    ))
    FOR NO KEY UPDATE;
    IF NOT FOUND THEN RETURN; END IF;

    -- Waits for a locked ticket instead of skipping it: a mere edit holds that lock too.
    UPDATE tickets_ticket SET status = new_status, agent_id = taker, held_until = NULL, revision = revision + 1
    WHERE id = wanted AND status = 'queued' AND revision = wanted_revision
    RETURNING subject, data, waiting_since, due_at < clock AND NOT deadline_missed
    INTO ticket_subject, ticket_data, since, overdue;
    IF NOT FOUND THEN RETURN NEXT; RETURN; END IF;

    -- The timer that reports missed deadlines sees only waiting tickets.
    IF overdue THEN
        UPDATE tickets_ticket SET deadline_missed = true WHERE id = wanted;
        INSERT INTO routing_event (type, at, actor, ticket_id, data)
        VALUES ('ticket.deadline_missed', clock, 'router', wanted, '{}');
    END IF;

    UPDATE agents_agent SET load = load + 1, claims = claims + 1, idle_since = clock WHERE id = taker;

    WITH assignment AS (
        INSERT INTO routing_assignment (
            ticket_id, agent_id, status, manual, workflow, workflow_version, "group", score, explanation,
            idempotency_key, created_at, waited_seconds, expires_at, reason
        ) VALUES (
            wanted, taker, new_status, by_hand, workflow_name, version_number, group_name, final_score, why,
            request_key, clock, date_part('epoch', clock - since), expiry, ''
        ) RETURNING id
    )
    INSERT INTO routing_event (type, at, actor, ticket_id, agent_id, assignment_id, data)
    SELECT 'assignment.' || new_status, clock, cause, wanted, taker, id,
           jsonb_build_object('group', group_name, 'manual', by_hand, 'expires_at', expiry)
    FROM assignment
    RETURNING assignment_id INTO new_id;
    RETURN NEXT;
END $$;

-- Ends an assignment that is in one of the `allowed` states, and completes or requeues its ticket.
-- Returns the state that it is in afterwards, or NULL if there is no such assignment (of `owner`, if given).
CREATE OR REPLACE FUNCTION routing_end(
    ending bigint, owner bigint, allowed text[], outcome text, why text, clock timestamptz, cause text
) RETURNS text
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    holder bigint;
    held bigint;
    done boolean := outcome = 'completed';
BEGIN
    -- Whoever changes a live assignment holds its agent's lock.
    SELECT agent.id INTO holder FROM routing_assignment assignment JOIN agents_agent agent ON agent.id = agent_id
    WHERE assignment.id = ending AND (owner IS NULL OR agent.id = owner) FOR NO KEY UPDATE OF agent;
    IF NOT FOUND THEN RETURN NULL; END IF;

    UPDATE routing_assignment
    SET status = outcome, reason = why, ended_at = clock, expires_at = NULL, requeue_at = NULL
    WHERE id = ending AND status = ANY(allowed)
    RETURNING ticket_id INTO held;
    IF NOT FOUND THEN RETURN (SELECT status FROM routing_assignment WHERE id = ending); END IF;

    UPDATE tickets_ticket SET
        status = CASE WHEN done THEN 'completed' ELSE 'queued' END,
        agent_id = CASE WHEN done THEN holder END,
        closed_at = CASE WHEN done THEN clock END,
        revision = revision + 1
    WHERE id = held;

    UPDATE agents_agent SET load = load - 1, idle_since = clock, missed_offers = CASE
        WHEN outcome = 'declined' THEN 0
        WHEN outcome = 'expired' AND why = 'offer_expired' THEN missed_offers + 1
        ELSE missed_offers
    END WHERE id = holder;

    INSERT INTO routing_event (type, at, actor, ticket_id, agent_id, assignment_id, data)
    SELECT type, clock, cause, held, holder, ending, jsonb_build_object('reason', why)
    FROM (VALUES ('assignment.' || outcome, true), ('ticket.completed', done)) AS events (type, happened)
    WHERE happened;
    RETURN outcome;
END $$;
