-- The log of changes to beliefs. Only `forget` and a recount ever remove from it.
CREATE TABLE changes (
    key INTEGER PRIMARY KEY,
    clock INTEGER NOT NULL,
    at INTEGER NOT NULL,
    act INTEGER NOT NULL,
    belief INTEGER NOT NULL,
    action TEXT NOT NULL,
    author TEXT NOT NULL,
    other INTEGER,
    -- The rest is for a claim.
    text TEXT,
    type TEXT,
    alias INTEGER,
    origin TEXT,
    status TEXT,
    strength REAL,
    topic TEXT,
    tags TEXT,
    replaces INTEGER
);
CREATE INDEX changes_by_belief ON changes (belief);
CREATE INDEX changes_by_clock ON changes (clock);

CREATE TABLE evidence (
    change INTEGER NOT NULL REFERENCES changes (key),
    session TEXT NOT NULL,
    event INTEGER NOT NULL,
    at INTEGER NOT NULL,
    quote TEXT NOT NULL
);
CREATE INDEX evidence_by_change ON evidence (change);

-- What follows from the log.
CREATE TABLE beliefs (
    key INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    type TEXT NOT NULL,
    alias INTEGER, -- null for everywhere
    topic TEXT NOT NULL,
    tags TEXT NOT NULL,
    author TEXT NOT NULL,
    origin TEXT NOT NULL,
    status TEXT NOT NULL,
    overruled INTEGER NOT NULL,
    confidence REAL NOT NULL,
    replaces INTEGER,
    replaced_by INTEGER,
    created_at INTEGER NOT NULL,
    fresh_at INTEGER NOT NULL,
    stale TEXT NOT NULL,
    wording INTEGER NOT NULL, -- a hash of the text, white space and case aside
    CONSTRAINT a_guess_is_capped CHECK (confidence BETWEEN 0 AND iif(origin = 'inferred', 0.75, 1))
);
CREATE INDEX beliefs_by_topic ON beliefs (topic) WHERE topic != '';
CREATE INDEX beliefs_by_wording ON beliefs (wording);

CREATE VIRTUAL TABLE belief_words USING fts5 (
    own, related, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);

-- What was forgotten, as hashes. `kind` is session, event, words, belief or project.
CREATE TABLE tombstones (
    key INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL
);
