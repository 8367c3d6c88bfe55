-- One row for each HTTP request to a model, written before it is sent. It holds no text.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    -- The version that answered: Google reroutes the names of old models.
    served_by TEXT NOT NULL DEFAULT '',
    -- While the outcome is 'reserved', the most that the request is expected to cost.
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    outcome TEXT NOT NULL DEFAULT 'reserved'
);
CREATE INDEX ledger_by_time ON ledger (at);
