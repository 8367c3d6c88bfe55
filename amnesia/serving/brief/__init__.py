"""What a session is told: the brief, a handoff, and what comes beside a prompt or a failure."""
