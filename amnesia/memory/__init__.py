"""Memory: beliefs, how they change, and how they are found. Every surface calls these rules."""
