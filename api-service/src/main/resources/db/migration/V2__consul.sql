-- Every Consul agent that has been asked to hold a service. It stays listed when its last service
-- leaves, so that orphans are still found.
CREATE TABLE consul_agent (
  id       text        PRIMARY KEY,
  url      text        NOT NULL,
  -- If the URL is a loopback one: the address of the only machine on which it leads to this agent.
  host     text,
  asked_at timestamptz NOT NULL DEFAULT now()
);

-- The one sync worker that may write to an agent.
CREATE TABLE consul_lease (
  agent      text        PRIMARY KEY REFERENCES consul_agent ON DELETE CASCADE,
  holder     uuid        NOT NULL,
  -- Grows with each change of holder, so that one who lost the lease and regained it knows.
  term       bigint      NOT NULL,
  -- The holder's database session. When it is gone, there is no need to wait for the expiry.
  backend    integer     NOT NULL,
  expires_at timestamptz NOT NULL
) WITH (fillfactor = 50);

-- In: what each allocation should have in Consul. Written by the servers only.
CREATE TABLE consul_desired (
  allocation_id uuid      PRIMARY KEY REFERENCES allocation ON DELETE CASCADE,
  namespace     text      NOT NULL,
  job_id        text      NOT NULL,
  agent         text      NOT NULL REFERENCES consul_agent,
  revision      bigserial NOT NULL,
  services      json      NOT NULL
);
CREATE INDEX consul_desired_by_agent ON consul_desired (agent);

-- Out: what was seen there, with the base of the tag merge. Written by the lease's holder only.
CREATE TABLE consul_observed (
  allocation_id uuid PRIMARY KEY REFERENCES consul_desired ON DELETE CASCADE,
  observation   json NOT NULL
);

-- Allocations whose service health a server should sum up again. Only ever appended to and deleted
-- from, so that a worker and a commit never wait for each other.
CREATE TABLE service_health_queue (
  id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  allocation_id uuid   NOT NULL
);

-- The latest writes to Consul, with their reasons. Each insert removes what has become too old.
CREATE TABLE consul_write (
  id            bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  written_at    timestamptz NOT NULL DEFAULT now(),
  allocation_id uuid        NOT NULL,
  -- Null for an orphan.
  namespace     text,
  job_id        text,
  service_id    text        NOT NULL,
  service_name  text        NOT NULL,
  action        text        NOT NULL,
  cause         text        NOT NULL,
  detail        text        NOT NULL,
  error         text
);

-- All writes ever, for metrics: a worker serves no HTTP, and the log above forgets.
CREATE TABLE consul_write_total (
  cause  text    NOT NULL,
  failed boolean NOT NULL,
  total  bigint  NOT NULL,
  PRIMARY KEY (cause, failed)
);

-- The instances that should be registered now. For provider "nomad", this is the catalog itself.
CREATE TABLE service_instance (
  id            text COLLATE "C" PRIMARY KEY,
  allocation_id uuid    NOT NULL REFERENCES allocation ON DELETE CASCADE,
  namespace     text    NOT NULL,
  job_id        text    NOT NULL,
  node_id       uuid    NOT NULL,
  datacenter    text    NOT NULL,
  name          text COLLATE "C" NOT NULL,
  in_consul     boolean NOT NULL,
  instance      json    NOT NULL,
  create_index  bigint  NOT NULL,
  modify_index  bigint  NOT NULL
);
CREATE INDEX service_instance_by_allocation ON service_instance (allocation_id);
CREATE INDEX service_instance_by_name ON service_instance (namespace, name);
CREATE INDEX service_instance_by_job ON service_instance (namespace, job_id);
