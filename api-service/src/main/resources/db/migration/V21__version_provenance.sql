-- Who made a version, and why. Null where an earlier release or a recovery made it.
ALTER TABLE job_version ADD COLUMN provenance json;
