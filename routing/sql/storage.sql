-- What Django's migrations cannot say about these tables.

CREATE SEQUENCE tickets_revision_number START 2;
CREATE SEQUENCE routing_event_sequence;

-- A queue collects dead entries at the head of its index. By default they would stay until a fifth of the table had changed.
ALTER TABLE tickets_ticket SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 50000, vacuum_index_cleanup = on);
ALTER TABLE routing_assignment SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 100000);
ALTER TABLE routing_event SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 200000, vacuum_index_cleanup = on);
-- Room on each page lets a claim update the agent's row in place.
ALTER TABLE agents_agent SET (fillfactor = 50);

CREATE FUNCTION routing_refuse_edit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = 'A published workflow version cannot be edited.';
END $$;
CREATE TRIGGER version_is_immutable BEFORE UPDATE OF workflow_id, number, source ON routing_workflowversion
FOR EACH ROW EXECUTE FUNCTION routing_refuse_edit();
