-- How many sessions a belief quotes, so that a hook can rank thousands without their evidence.
ALTER TABLE beliefs ADD COLUMN sessions INTEGER NOT NULL DEFAULT 0;

UPDATE beliefs SET sessions = (
    SELECT count(DISTINCT session) FROM changes JOIN evidence ON change = changes.key
    WHERE belief = beliefs.key AND event AND session != '' AND act NOT IN (
        SELECT other FROM changes undo WHERE undo.belief = changes.belief AND action = 'undo'
    )
);
