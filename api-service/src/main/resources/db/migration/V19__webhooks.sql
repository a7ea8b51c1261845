-- Its URL and signing secret are sealed, among the variables.
CREATE TABLE webhook (
  namespace text   NOT NULL,
  name      text   NOT NULL,
  origin    text   NOT NULL,
  events    text[] NOT NULL,
  PRIMARY KEY (namespace, name)
);

-- The outbox. A row is written in the commit that it tells of, and stays for a while once it is done.
CREATE TABLE notification (
  id         uuid        PRIMARY KEY,
  position   bigint      GENERATED ALWAYS AS IDENTITY,
  namespace  text        NOT NULL,
  webhook    text        NOT NULL,
  -- What it is about, so that a condition which comes and goes is told once.
  subject    text        NOT NULL,
  message    json        NOT NULL,
  created_at timestamptz NOT NULL,
  -- The next try, or the end of a server's lease. Null once it is delivered or given up.
  due_at     timestamptz,
  attempts   integer     NOT NULL DEFAULT 0,
  problem    text        NOT NULL DEFAULT '',
  FOREIGN KEY (namespace, webhook) REFERENCES webhook ON DELETE CASCADE,
  UNIQUE (namespace, webhook, subject)
);
CREATE INDEX notification_waiting ON notification (namespace, webhook, position) WHERE due_at IS NOT NULL;
