CREATE TABLE variable_lock (
  namespace text        NOT NULL,
  path      text COLLATE "C" NOT NULL,
  lock      json        NOT NULL,
  -- When it has expired and its delay is over. From then on the row means nothing.
  free_at   timestamptz NOT NULL,
  PRIMARY KEY (namespace, path)
);

-- Scales with no count, which make no version to keep their event in.
CREATE TABLE scale_note (
  incarnation  uuid        NOT NULL REFERENCES job (incarnation) ON DELETE CASCADE,
  task_group   text        NOT NULL,
  create_index bigint      NOT NULL,
  event        json        NOT NULL,
  created_at   timestamptz NOT NULL,
  PRIMARY KEY (incarnation, create_index)
);
