"""Guards and reminders: beliefs that are held against a tool call before it runs."""
