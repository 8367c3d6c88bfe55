"""Edits to a JSON, TOML or YAML file that keep its other settings and its comments."""
