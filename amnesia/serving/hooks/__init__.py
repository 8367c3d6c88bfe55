"""`amnesia hook CLIENT EVENT`: filter, open the store read-only, and answer once."""
