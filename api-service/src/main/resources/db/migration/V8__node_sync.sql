-- Set where the lease is for one node's registrations, and only that node's agent may hold it.
ALTER TABLE consul_agent ADD COLUMN node uuid;

ALTER TABLE consul_lease
  -- Consul does not answer the holder.
  ADD COLUMN failing   boolean NOT NULL DEFAULT false,
  -- The worker that has asked for the lease. The holder hands it over once it has stopped writing.
  ADD COLUMN successor uuid;
