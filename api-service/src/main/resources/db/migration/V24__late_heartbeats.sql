-- When the node was last heard after a gap of over half the heartbeat period.
ALTER TABLE node_heartbeat ADD COLUMN late_at timestamptz;
