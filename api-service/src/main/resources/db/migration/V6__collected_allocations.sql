-- The last commit that deleted an allocation of the node. Servers follow a node's claims through the
-- rows that changed, and a deleted row cannot tell them.
ALTER TABLE node ADD COLUMN collected_index bigint NOT NULL DEFAULT 0;
