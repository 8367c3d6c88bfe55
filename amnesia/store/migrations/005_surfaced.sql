-- What the person has been told once, and is not to be told again.
CREATE TABLE surfaced (key INTEGER PRIMARY KEY);
