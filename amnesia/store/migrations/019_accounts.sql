-- Whether a belief rests on an agent's words alone.
ALTER TABLE beliefs ADD COLUMN is_account INTEGER NOT NULL DEFAULT 0;

UPDATE beliefs SET is_account = 1
WHERE origin = 'inferred' AND type IN ('fact', 'event', 'pitfall')
    AND (author LIKE 'model:%' OR author LIKE 'consolidation:%')
    AND NOT EXISTS (
        SELECT 1 FROM changes
        JOIN evidence ON evidence.change = changes.key
        JOIN events ON events.key = evidence.event
        WHERE changes.belief = beliefs.key AND events.kind IN ('prompt', 'feedback', 'command')
    );

-- Every brief asks which beliefs for everywhere its project has set aside.
CREATE INDEX changes_setting_aside ON changes (other) WHERE action = 'set aside';
CREATE INDEX beliefs_by_successor ON beliefs (replaced_by) WHERE replaced_by IS NOT NULL;

-- Beliefs so far were admitted by laxer rules. The next pass checks them again.
INSERT INTO meta SELECT 'beliefs unchecked until', max(clock) FROM changes HAVING count(*);
