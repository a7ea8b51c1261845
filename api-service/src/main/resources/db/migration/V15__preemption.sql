-- One row: what the operator has set with `operator scheduler set-config`.
CREATE TABLE scheduler_config (
  id           boolean PRIMARY KEY DEFAULT true CHECK (id),
  -- The types of job that may preempt.
  preempting   text[]  NOT NULL,
  modify_index bigint  NOT NULL
);
INSERT INTO scheduler_config (preempting, modify_index) VALUES ('{}', 1);

-- Whether the job's memory holds a preemption, which every other job must heed.
ALTER TABLE job ADD COLUMN preempts boolean NOT NULL DEFAULT false;
CREATE INDEX job_that_preempts ON job (namespace, id) WHERE preempts;
