-- Documents are json, not jsonb: jsonb reorders keys and refuses \u0000, and SQL never looks inside.

-- One row. plan_key signs saved plans; gen_random_uuid draws on a cryptographic source.
CREATE TABLE cluster (
  id       uuid  NOT NULL,
  plan_key bytea NOT NULL
);
CREATE UNIQUE INDEX cluster_has_one_row ON cluster ((true));
INSERT INTO cluster VALUES (
  gen_random_uuid(),
  sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())));

-- One row, locked by every commit, so that indexes become visible in order.
CREATE TABLE commit_index (value bigint NOT NULL) WITH (fillfactor = 10);
CREATE UNIQUE INDEX commit_index_has_one_row ON commit_index ((true));
INSERT INTO commit_index VALUES (1);

-- The last commit that changed each thing that a blocking query can wait on.
CREATE TABLE topic (
  name       text        PRIMARY KEY,
  last_index bigint      NOT NULL,
  touched_at timestamptz NOT NULL
) WITH (fillfactor = 50);

-- One row, renewed by every server: since when at least one of them has been up without a gap.
CREATE TABLE server_lease (
  unbroken_since timestamptz NOT NULL,
  renewed_at     timestamptz NOT NULL
);
CREATE UNIQUE INDEX server_lease_has_one_row ON server_lease ((true));
INSERT INTO server_lease VALUES (now(), now());

CREATE TABLE node (
  id             uuid        PRIMARY KEY,
  secret_hash    bytea       NOT NULL,
  generation     bigint      NOT NULL,
  listener_url   text        NOT NULL,
  listener_token text        NOT NULL,
  state          json        NOT NULL,
  last_drain     json,
  ready          boolean     NOT NULL,
  draining       boolean     NOT NULL,
  -- The last commit that changed the node or what is held on it.
  fleet_index    bigint      NOT NULL,
  create_index   bigint      NOT NULL,
  modify_index   bigint      NOT NULL,
  created_at     timestamptz NOT NULL,
  modified_at    timestamptz NOT NULL
);

-- Apart from node, because heartbeats never take the commit lock.
CREATE TABLE node_heartbeat (
  node_id uuid        PRIMARY KEY REFERENCES node ON DELETE CASCADE,
  seen_at timestamptz NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE job (
  namespace         text        NOT NULL,
  id                text COLLATE "C" NOT NULL,
  -- Tells a job from an earlier one of the same name that was purged.
  incarnation       uuid        NOT NULL UNIQUE,
  parent_id         text COLLATE "C",
  idempotency_token text,
  version           bigint      NOT NULL,
  priority          integer     NOT NULL,
  on_every_node     boolean     NOT NULL,
  status            text        NOT NULL,
  memory            json        NOT NULL,
  -- The evaluation that waits for room, if some instances found none.
  blocked_by        uuid,
  deployment_id     uuid,
  next_launch_at    timestamptz,
  create_index      bigint      NOT NULL,
  -- Moves with every decision about the job; a commit is refused if it moved since the snapshot.
  modify_index      bigint      NOT NULL,
  created_at        timestamptz NOT NULL,
  modified_at       timestamptz NOT NULL,
  PRIMARY KEY (namespace, id)
);
CREATE INDEX job_children ON job (namespace, parent_id) WHERE parent_id IS NOT NULL;
CREATE UNIQUE INDEX job_dispatched_once ON job (namespace, parent_id, idempotency_token)
  WHERE idempotency_token IS NOT NULL;
CREATE INDEX job_blocked ON job (priority) WHERE blocked_by IS NOT NULL;
CREATE INDEX job_on_every_node ON job (priority) WHERE on_every_node;
CREATE INDEX job_launches ON job (next_launch_at) WHERE next_launch_at IS NOT NULL;

-- Versions and allocations outlive a purged job until its tasks have exited.
CREATE TABLE job_version (
  id           uuid        PRIMARY KEY,
  incarnation  uuid        NOT NULL,
  version      bigint      NOT NULL,
  spec         json        NOT NULL,
  -- Null when nothing is derived from the job.
  expansion    json,
  origin       json        NOT NULL,
  source       json,
  scale_event  json,
  stable       boolean     NOT NULL,
  create_index bigint      NOT NULL,
  submitted_at timestamptz NOT NULL,
  UNIQUE (incarnation, version)
);

CREATE TABLE allocation (
  id              uuid        PRIMARY KEY,
  namespace       text        NOT NULL,
  job_id          text COLLATE "C" NOT NULL,
  incarnation     uuid        NOT NULL,
  group_name      text        NOT NULL,
  slot            integer     NOT NULL,
  node_id         uuid        NOT NULL,
  previous_id     uuid,
  evaluation_id   uuid        NOT NULL,
  intent          json        NOT NULL,
  report          json        NOT NULL,
  services        json        NOT NULL,
  status          text        NOT NULL,
  holds_resources boolean     NOT NULL,
  -- "role/slot", or "role/node" in a system job; null once the allocation has given its slot up.
  held_slot       text,
  create_index    bigint      NOT NULL,
  modify_index    bigint      NOT NULL,
  created_at      timestamptz NOT NULL,
  modified_at     timestamptz NOT NULL,
  -- Deferred, because a promotion hands a slot over within one commit.
  CONSTRAINT one_allocation_per_slot UNIQUE (incarnation, group_name, held_slot)
    DEFERRABLE INITIALLY DEFERRED
);
CREATE INDEX allocation_by_node ON allocation (node_id);
CREATE INDEX allocation_by_evaluation ON allocation (evaluation_id);

CREATE TABLE deployment (
  id           uuid        PRIMARY KEY,
  namespace    text        NOT NULL,
  job_id       text COLLATE "C" NOT NULL,
  state        json        NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL,
  FOREIGN KEY (namespace, job_id) REFERENCES job ON DELETE CASCADE
);
CREATE INDEX deployment_by_job ON deployment (namespace, job_id);

-- The record of decisions taken. No foreign key: clients follow the evaluation of a purge.
CREATE TABLE evaluation (
  id           uuid        PRIMARY KEY,
  namespace    text        NOT NULL,
  job_id       text COLLATE "C" NOT NULL,
  state        json        NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);
CREATE INDEX evaluation_by_job ON evaluation (namespace, job_id);

-- Jobs to look at again. One row a job, so triggers coalesce and one worker has it at a time.
CREATE TABLE evaluation_queue (
  namespace    text        NOT NULL,
  job_id       text COLLATE "C" NOT NULL,
  due_at       timestamptz NOT NULL,
  triggered_by text        NOT NULL,
  -- Grows with each trigger, so that a worker notices one that came while it worked.
  generation   bigint      NOT NULL,
  leased_until timestamptz,
  PRIMARY KEY (namespace, job_id),
  FOREIGN KEY (namespace, job_id) REFERENCES job ON DELETE CASCADE
);
CREATE INDEX evaluation_queue_due ON evaluation_queue (due_at);
