-- Times are milliseconds since the epoch. A `key` is a hash that is the same on every machine.
-- A `number` is a row's place in this file: it keeps indexes small and is never shown.

CREATE TABLE meta (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- A project is the set of aliases that share `project`, which is the key of the best-ranked one.
CREATE TABLE aliases (
    key INTEGER PRIMARY KEY,
    project INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    name TEXT NOT NULL,
    strong INTEGER NOT NULL,
    chosen_name TEXT,
    chosen_at INTEGER
);
CREATE INDEX aliases_by_project ON aliases (project);

CREATE TABLE sessions (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    client TEXT NOT NULL,
    alias INTEGER REFERENCES aliases (key),
    folder INTEGER, -- the key of a path in local/folders.db
    title TEXT NOT NULL DEFAULT '',
    branch TEXT NOT NULL DEFAULT '',
    launcher TEXT NOT NULL DEFAULT '',
    firsthand INTEGER NOT NULL DEFAULT 0, -- its own file was read, not only a subagent's
    forked_from TEXT NOT NULL DEFAULT '',
    background INTEGER NOT NULL DEFAULT 0,
    opened_at INTEGER,
    untimed INTEGER NOT NULL DEFAULT 0,
    approximate INTEGER NOT NULL DEFAULT 0,
    started_at INTEGER, -- null while it has no event of its own
    ended_at INTEGER
);

CREATE TABLE events (
    number INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions (number),
    key INTEGER NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    subagent INTEGER NOT NULL,
    tool TEXT NOT NULL,
    programs TEXT NOT NULL,
    files TEXT NOT NULL,
    ended_at INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    failure TEXT NOT NULL,
    model TEXT NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cache_read_tokens INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL,
    text TEXT NOT NULL -- last, so that measuring need not read past it
);
CREATE INDEX events_by_session ON events (session, at);

-- Every session that holds an event, for the events that more than one holds.
CREATE TABLE copies (
    key INTEGER NOT NULL,
    session INTEGER NOT NULL REFERENCES sessions (number),
    PRIMARY KEY (key, session)
) WITHOUT ROWID;
CREATE INDEX copies_by_session ON copies (session);

-- How far each transcript has been read. It commits together with the events.
CREATE TABLE sources (
    key INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,
    recipe INTEGER NOT NULL,
    signature INTEGER NOT NULL,
    size INTEGER NOT NULL,
    offset INTEGER,
    line INTEGER,
    checksum INTEGER,
    state BLOB,
    folder INTEGER,
    waiting INTEGER NOT NULL,
    promptless INTEGER NOT NULL,
    problem_count INTEGER NOT NULL,
    problems TEXT NOT NULL,
    unknown TEXT NOT NULL
);

-- New rows are indexed in bulk by the code that inserts them, which is much faster than a trigger.
CREATE VIRTUAL TABLE event_words USING fts5 (
    text, content = '', tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);

CREATE TRIGGER event_text_changed AFTER UPDATE OF text ON events WHEN old.text != new.text BEGIN
    INSERT INTO event_words (event_words, rowid, text)
    SELECT 'delete', old.number, searchable(old.text) WHERE old.text != '';
    INSERT INTO event_words (rowid, text)
    SELECT new.number, searchable(new.text) WHERE new.text != '';
END;

CREATE TRIGGER event_deleted AFTER DELETE ON events WHEN old.text != '' BEGIN
    INSERT INTO event_words (event_words, rowid, text)
    VALUES ('delete', old.number, searchable(old.text));
END;
