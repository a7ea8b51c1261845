-- The servers that share this database, for operators to see. No decision depends on it.
CREATE TABLE server_heartbeat (
  host    text        NOT NULL,
  port    integer     NOT NULL,
  version text        NOT NULL,
  seen_at timestamptz NOT NULL,
  PRIMARY KEY (host, port)
) WITH (fillfactor = 50);
