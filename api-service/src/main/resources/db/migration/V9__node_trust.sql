-- The certificate that a node made for its listener. Without one, the servers' authority vouches for it.
ALTER TABLE node ADD COLUMN listener_certificate text;

-- A purged node is gone to callers and to the scheduler. Its row lasts as long as its allocations do.
ALTER TABLE node ADD COLUMN purged boolean NOT NULL DEFAULT false;
