-- The index now holds the parts of identifiers too.
INSERT INTO event_words (event_words) VALUES ('delete-all');
INSERT INTO event_words (rowid, text) SELECT number, searchable(text) FROM events WHERE text != '';

-- A turn's neighbours, without a walk over the tool calls between them.
CREATE INDEX turns_by_session ON events (session, at) WHERE text != '';

-- Empty until `amnesia embed`. A vector tells much of its text, so it goes when the text does.
CREATE TABLE turn_vectors (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so a reader can tell what changed
    turn INTEGER NOT NULL UNIQUE,
    vector BLOB NOT NULL -- a signed byte for each dimension
);

CREATE TRIGGER turn_vector_outdated AFTER UPDATE OF text ON events WHEN old.text != new.text BEGIN
    DELETE FROM turn_vectors WHERE turn = old.number;
END;

CREATE TRIGGER turn_vector_orphaned AFTER DELETE ON events WHEN old.text != '' BEGIN
    DELETE FROM turn_vectors WHERE turn = old.number;
END;

CREATE TABLE belief_vectors (
    belief INTEGER PRIMARY KEY,
    vector BLOB NOT NULL
);

-- A belief is saved by INSERT OR REPLACE, which fires no trigger for the row that it replaces.
CREATE TRIGGER belief_vector_replaced BEFORE INSERT ON beliefs BEGIN
    DELETE FROM belief_vectors
    WHERE belief = new.key AND new.text IS NOT (SELECT text FROM beliefs WHERE key = new.key);
END;

CREATE TRIGGER belief_vector_outdated AFTER UPDATE OF text ON beliefs WHEN old.text != new.text BEGIN
    DELETE FROM belief_vectors WHERE belief = old.key;
END;

CREATE TRIGGER belief_vector_orphaned AFTER DELETE ON beliefs BEGIN
    DELETE FROM belief_vectors WHERE belief = old.key;
END;
