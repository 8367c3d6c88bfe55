-- The links that were given for a belief, one to a line: `src/cart.py` or `src/cart.py::total`.
ALTER TABLE changes ADD COLUMN links TEXT;
ALTER TABLE beliefs ADD COLUMN links TEXT NOT NULL DEFAULT '';
ALTER TABLE beliefs ADD COLUMN affirmed INTEGER NOT NULL DEFAULT 0;

-- What the code behind a belief was like in this machine's checkout. Never synced or exported.
CREATE TABLE anchors (
    belief INTEGER NOT NULL,
    basis INTEGER NOT NULL, -- rows of an earlier basis stay, for when a confirmation is undone
    link TEXT NOT NULL, -- empty in the row that only says that the belief was looked at
    given INTEGER NOT NULL,
    path TEXT NOT NULL,
    symbol TEXT NOT NULL,
    content INTEGER NOT NULL,
    distinctive INTEGER NOT NULL,
    seen_in TEXT NOT NULL,
    checkout INTEGER NOT NULL,
    stale TEXT NOT NULL,
    UNIQUE (belief, basis, link)
);

-- Hashes of the lines that this machine has imported. Never synced or exported.
CREATE TABLE imported (
    belief INTEGER NOT NULL,
    source INTEGER NOT NULL,
    PRIMARY KEY (belief, source)
) WITHOUT ROWID;
