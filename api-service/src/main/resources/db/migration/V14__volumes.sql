-- A CSI volume's secrets and mount flags are sealed, among the variables.
CREATE TABLE csi_volume (
  namespace    text        NOT NULL,
  id           text COLLATE "C" NOT NULL,
  state        json        NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL,
  PRIMARY KEY (namespace, id)
);

CREATE TABLE host_volume (LIKE csi_volume INCLUDING ALL);

-- Written in the commit that places its allocation. It stays until the volume has left the node,
-- which may be after the allocation was collected.
CREATE TABLE volume_claim (
  allocation_id uuid        NOT NULL,
  -- The volume's name in the group.
  name          text        NOT NULL,
  namespace     text        NOT NULL,
  volume_id     text COLLATE "C" NOT NULL,
  node_id       uuid        NOT NULL,
  claim         json        NOT NULL,
  held          boolean     NOT NULL,
  freed_at      timestamptz,
  stage         text        NOT NULL,
  provider_node text        NOT NULL,
  -- A server's lease while it calls the plugin, or the pause after a failure.
  busy_until    timestamptz NOT NULL,
  problem       text        NOT NULL,
  PRIMARY KEY (allocation_id, name)
);
CREATE INDEX volume_claim_by_volume ON volume_claim (namespace, volume_id);
CREATE INDEX volume_claim_leaving ON volume_claim (node_id) WHERE NOT held;

-- By the job's name and not its incarnation, so that a purge does not part a job from its data.
CREATE TABLE sticky_claim (
  id            uuid    PRIMARY KEY,
  namespace     text    NOT NULL,
  job_id        text    NOT NULL,
  group_name    text    NOT NULL,
  slot          integer NOT NULL,
  source        text    NOT NULL,
  node_id       uuid    NOT NULL,
  volume_id     text    NOT NULL,
  allocation_id uuid    NOT NULL,
  create_index  bigint  NOT NULL,
  UNIQUE (namespace, job_id, group_name, slot, source)
);
