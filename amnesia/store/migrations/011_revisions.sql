-- Changes whenever a session's events may have. Random, so that a restored store repeats none.
ALTER TABLE sessions ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
UPDATE sessions SET revision = random();

CREATE TRIGGER session_revised AFTER UPDATE OF ended_at, title ON sessions BEGIN
    UPDATE sessions SET revision = random() WHERE number = new.number;
END;
