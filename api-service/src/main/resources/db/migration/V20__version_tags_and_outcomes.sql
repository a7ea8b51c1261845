ALTER TABLE job_version
  ADD COLUMN tag             text,
  ADD COLUMN tag_description text,
  ADD COLUMN tagged_at       timestamptz;
CREATE UNIQUE INDEX job_version_by_tag ON job_version (incarnation, tag) WHERE tag IS NOT NULL;

-- When a child of the job last ran to a good end. It outlasts the child.
ALTER TABLE job ADD COLUMN last_success_at timestamptz;

-- So that a scrape counts failures without reading every deployment.
ALTER TABLE deployment ADD COLUMN failed boolean NOT NULL DEFAULT false;
UPDATE deployment SET failed = true WHERE state -> 'value' ->> 'status' = 'FAILED';
CREATE INDEX deployment_failed ON deployment (namespace, job_id) WHERE failed;
