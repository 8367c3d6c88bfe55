-- Counts the changes to a session since it was last pushed.
ALTER TABLE sessions ADD COLUMN unsynced INTEGER NOT NULL DEFAULT 1;

CREATE TRIGGER session_changed AFTER UPDATE OF ended_at, title ON sessions BEGIN
    UPDATE sessions SET unsynced = unsynced + 1 WHERE number = new.number;
END;

-- Another machine may have pushed a forgotten event as part of any session that holds a copy.
CREATE TRIGGER copy_deleted AFTER DELETE ON copies BEGIN
    UPDATE sessions SET unsynced = unsynced + 1 WHERE number = old.session;
END;

CREATE TRIGGER words_forgotten BEFORE INSERT ON tombstones WHEN new.kind = 'words' BEGIN
    UPDATE sessions SET unsynced = unsynced + 1 WHERE number IN (
        SELECT session FROM events WHERE key = new.key
        UNION SELECT session FROM copies WHERE key = new.key
    );
END;

-- Events that were stored, perhaps pushed, and then turned out to be none.
CREATE TABLE retractions (
    session INTEGER NOT NULL,
    key INTEGER NOT NULL,
    PRIMARY KEY (session, key)
) WITHOUT ROWID;

CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN
    DELETE FROM retractions WHERE session = old.number;
END;

-- What each remote document held when it was last pulled or pushed.
CREATE TABLE remote_documents (
    bundle TEXT NOT NULL,
    part INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    PRIMARY KEY (bundle, part)
) WITHOUT ROWID;

-- Hashes of the records that are up there, and so are no longer this machine's to withhold.
CREATE TABLE remote_records (key INTEGER PRIMARY KEY);
