-- No foreign keys point here: as in Nomad, dead jobs do not keep their namespace from being deleted.
CREATE TABLE namespace (
  name         text COLLATE "C" PRIMARY KEY,
  state        json        NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);
INSERT INTO namespace VALUES (
  'default',
  '{"format":1,"value":{"name":"default","description":"The default namespace.","meta":{}}}',
  1, 1, now(), now());

CREATE TABLE acl_policy (
  name         text COLLATE "C" PRIMARY KEY,
  state        json        NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);

CREATE TABLE acl_token (
  accessor     uuid        PRIMARY KEY,
  secret_hash  bytea       NOT NULL UNIQUE,
  state        json        NOT NULL,
  expires_at   timestamptz,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);

-- One row once the first token has been issued. Deleting it allows another bootstrap.
CREATE TABLE acl_bootstrap (commit_index bigint NOT NULL);
CREATE UNIQUE INDEX acl_bootstrap_has_one_row ON acl_bootstrap ((true));

-- Written under the commit lock, so IDs become visible in order.
CREATE TABLE audit_entry (
  id           bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  commit_index bigint      NOT NULL,
  at           timestamptz NOT NULL,
  actor        text        NOT NULL,
  accessor     text        NOT NULL,
  kind         text        NOT NULL,
  verb         text        NOT NULL,
  namespace    text        NOT NULL,
  subject      text        NOT NULL,
  details      json        NOT NULL
);
CREATE INDEX audit_entry_by_subject ON audit_entry USING hash (subject);
CREATE INDEX audit_entry_by_time ON audit_entry (at);

-- What the event stream replays: one row for each commit that had events.
CREATE TABLE event_batch (
  commit_index bigint      PRIMARY KEY,
  at           timestamptz NOT NULL,
  events       json        NOT NULL
);

-- One row: the last commit whose events were deleted, before which a stream cannot be resumed.
CREATE TABLE event_horizon (commit_index bigint NOT NULL);
CREATE UNIQUE INDEX event_horizon_has_one_row ON event_horizon ((true));
INSERT INTO event_horizon VALUES (0);
