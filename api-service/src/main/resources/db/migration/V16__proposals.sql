-- A change to a job, with the plan that is to be reviewed.
CREATE TABLE proposal (
  id           uuid        PRIMARY KEY,
  namespace    text        NOT NULL REFERENCES namespace (name) ON DELETE CASCADE,
  job_id       text        NOT NULL,
  state        json        NOT NULL,
  -- As the API shows it, with secrets masked.
  plan         json        NOT NULL,
  -- It holds the job's secrets, so it goes once the proposal is applied or rejected.
  change       json,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);
CREATE INDEX proposal_in_order ON proposal (create_index, id);
CREATE INDEX proposal_open ON proposal (namespace, job_id) WHERE change IS NOT NULL;
