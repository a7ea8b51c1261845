CREATE TABLE variable (
  namespace    text        NOT NULL,
  path         text COLLATE "C" NOT NULL,
  -- Names the key that sealed the items. Keys are never in the database.
  key_id       text        NOT NULL,
  -- A format byte, a nonce, and the items under AES-GCM.
  sealed       bytea       NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL,
  PRIMARY KEY (namespace, path)
);
