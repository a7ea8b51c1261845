-- The Consul service names that each job has registered. Names are in lower case, as Consul compares them.
CREATE TABLE service_claim (
  name      text NOT NULL,
  namespace text NOT NULL,
  job_id    text COLLATE "C" NOT NULL,
  PRIMARY KEY (name, namespace, job_id),
  -- Deferred, because a new job claims its names before its own row is written.
  FOREIGN KEY (namespace, job_id) REFERENCES job ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED
);
CREATE INDEX service_claim_by_job ON service_claim (namespace, job_id);

-- The namespaces that may register a name although another has it.
CREATE TABLE service_share (
  name      text NOT NULL,
  namespace text NOT NULL,
  PRIMARY KEY (name, namespace)
);

-- Jobs keep the names that they declare or have registered, and names that are shared stay so.
INSERT INTO service_claim
SELECT lower(name), namespace, job_id FROM service_instance
WHERE in_consul AND (namespace, job_id) IN (SELECT namespace, id FROM job)
UNION
SELECT lower(left(service ->> 'name', 512)), job.namespace, job.id
FROM job JOIN job_version USING (incarnation, version),
  json_array_elements(spec -> 'job' -> 'groups') AS task_group,
  LATERAL (SELECT task_group UNION ALL SELECT json_array_elements(task_group -> 'tasks')) AS owners (owner),
  json_array_elements(owner -> 'services') AS service
WHERE service ->> 'provider' = 'consul' AND strpos(service ->> 'name', '$' || '{') = 0;

INSERT INTO service_share
SELECT DISTINCT name, namespace FROM service_claim
WHERE name IN (SELECT name FROM service_claim GROUP BY name HAVING count(DISTINCT namespace) > 1);

-- The keys that a rotation made, each encrypted with a key of the servers' key file. The newest encrypts.
CREATE TABLE root_key (
  id           text        PRIMARY KEY,
  file_key_id  text        NOT NULL,
  sealed       bytea       NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);
