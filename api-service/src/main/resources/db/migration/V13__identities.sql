-- The keys that sign workload identities. Only the active one has its private half, encrypted as variables are.
CREATE TABLE signing_key (
  id           text        PRIMARY KEY,
  public_key   text        NOT NULL,
  key_id       text,
  sealed       bytea,
  retired_at   timestamptz,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);

-- The namespace of the tasks that a policy is bound to, if it is bound to any.
ALTER TABLE acl_policy ADD COLUMN bound_namespace text;
CREATE INDEX acl_policy_by_binding ON acl_policy (bound_namespace) WHERE bound_namespace IS NOT NULL;
