-- What a model said of a stretch of a session. The stretches of one session never overlap.
-- As in `distilled`, the session is named by its id, since sync may bring it later or never.
CREATE TABLE readings (
    session TEXT NOT NULL,
    after INTEGER NOT NULL,
    until INTEGER NOT NULL,
    at INTEGER NOT NULL,
    title TEXT NOT NULL,
    stuck TEXT NOT NULL, -- JSON, in which turns are named by their keys
    complete INTEGER NOT NULL,
    PRIMARY KEY (session, after)
) WITHOUT ROWID;

-- Episodes are cached under the session's revision. A reading is never updated, only replaced.
CREATE TRIGGER reading_added AFTER INSERT ON readings BEGIN
    UPDATE sessions SET revision = random() WHERE id = new.session;
END;
