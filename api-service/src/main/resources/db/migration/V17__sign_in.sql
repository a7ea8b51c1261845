CREATE TABLE acl_role (
  id           uuid        PRIMARY KEY,
  name         text COLLATE "C" NOT NULL UNIQUE,
  state        json        NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);

-- Its client secret is sealed, among the variables.
CREATE TABLE auth_method (
  name         text COLLATE "C" PRIMARY KEY,
  state        json        NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);

CREATE TABLE binding_rule (
  id           uuid        PRIMARY KEY,
  auth_method  text COLLATE "C" NOT NULL REFERENCES auth_method (name) ON DELETE CASCADE,
  state        json        NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);

-- Who signed in for the token. Null for one that an operator made.
ALTER TABLE acl_token ADD COLUMN account text;
CREATE INDEX acl_token_by_account ON acl_token USING hash (account);

CREATE TABLE one_time_token (
  accessor    uuid        PRIMARY KEY REFERENCES acl_token (accessor) ON DELETE CASCADE,
  secret_hash bytea       NOT NULL UNIQUE,
  -- The token's secret, under a key that only the one-time secret gives.
  sealed      text        NOT NULL,
  expires_at  timestamptz NOT NULL
);
