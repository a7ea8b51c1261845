CREATE TABLE node_pool (
  name         text COLLATE "C" PRIMARY KEY,
  state        json        NOT NULL,
  create_index bigint      NOT NULL,
  modify_index bigint      NOT NULL,
  created_at   timestamptz NOT NULL,
  modified_at  timestamptz NOT NULL
);

CREATE TABLE quota (LIKE node_pool INCLUDING ALL);

-- The built-in pools, and those that nodes name. PostgreSQL reads no field of a document that holds a NUL.
INSERT INTO node_pool
SELECT name,
       json_build_object('format', 1, 'value',
         json_build_object('name', name, 'description', max(description), 'meta', '{}'::json)),
       1, 1, now(), now()
FROM (VALUES ('all', 'Every node in the cluster.'), ('default', 'Nodes that name no pool.')
      UNION ALL
      SELECT replace(state::text, '\u0000', '\u0020')::json #>> '{value,profile,pool}', '' FROM node WHERE NOT purged
     ) AS named (name, description)
WHERE name <> ''
GROUP BY name;
