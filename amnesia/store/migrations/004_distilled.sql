-- How far a model has read each session. It commits together with the beliefs drawn from it.
CREATE TABLE distilled (
    session TEXT PRIMARY KEY,
    until INTEGER NOT NULL, -- the time of the last event that was covered
    failures INTEGER NOT NULL, -- unusable answers since then
    reason TEXT NOT NULL
) WITHOUT ROWID;
