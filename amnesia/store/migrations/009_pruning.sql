ALTER TABLE sessions ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN pruned_until INTEGER NOT NULL DEFAULT 0;

-- How long the text was that `prune` dropped. It is on the event, which a fork may take over.
ALTER TABLE events ADD COLUMN pruned_length INTEGER NOT NULL DEFAULT 0;
