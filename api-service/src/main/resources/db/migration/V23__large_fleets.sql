-- The last commit that changed what an allocation asks of its node, or holds there. Nodes and the
-- servers' fleets read what is newer than they have. Most reports leave it, and so every index, alone.
ALTER TABLE allocation ADD COLUMN news_index bigint NOT NULL DEFAULT 0;
-- Without a default, a server of the release before can write nothing that the others would miss.
ALTER TABLE allocation ALTER COLUMN news_index DROP DEFAULT;
UPDATE allocation SET news_index = modify_index WHERE holds_resources OR status = 'LOST';
CREATE INDEX allocation_news ON allocation (news_index);
DROP INDEX allocation_by_node;
CREATE INDEX allocation_by_node ON allocation (node_id, news_index);
-- Room for a report beside the row that it replaces.
ALTER TABLE allocation SET (fillfactor = 50);

ALTER TABLE node DROP COLUMN fleet_index;
CREATE INDEX node_changed ON node (greatest(modify_index, collected_index));
CREATE INDEX node_draining ON node (id) WHERE draining;
CREATE INDEX node_purged ON node (id) WHERE purged;

-- The default method takes longer than all else that a large commit writes.
DO $$ BEGIN
  IF (SELECT 'lz4' = ANY (enumvals) FROM pg_settings WHERE name = 'default_toast_compression') THEN
    ALTER TABLE event_batch ALTER COLUMN events SET COMPRESSION lz4;
  END IF;
END $$;

-- Copied from the job at each trigger, so that taking the next does not sort the whole queue.
ALTER TABLE evaluation_queue
  ADD COLUMN priority     integer NOT NULL DEFAULT 0,
  ADD COLUMN create_index bigint  NOT NULL DEFAULT 0;
UPDATE evaluation_queue q SET priority = j.priority, create_index = j.create_index
  FROM job j WHERE (j.namespace, j.id) = (q.namespace, q.job_id);
CREATE INDEX evaluation_queue_in_turn ON evaluation_queue (priority DESC, due_at, create_index);
