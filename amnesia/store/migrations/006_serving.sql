-- Which belief was put before which session's model, and when that first was.
CREATE TABLE served (
    session TEXT NOT NULL,
    belief INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (session, belief)
) WITHOUT ROWID;
CREATE INDEX served_by_belief ON served (belief);

-- Saved handoffs. One without a label is a note for the next session.
CREATE TABLE checkpoints (
    key INTEGER PRIMARY KEY,
    alias INTEGER,
    label TEXT NOT NULL,
    session TEXT NOT NULL,
    author TEXT NOT NULL,
    at INTEGER NOT NULL,
    text TEXT NOT NULL
);

-- A hook cannot afford to scan every session.
CREATE INDEX sessions_by_alias ON sessions (alias, ended_at);
CREATE INDEX beliefs_by_alias ON beliefs (alias);
