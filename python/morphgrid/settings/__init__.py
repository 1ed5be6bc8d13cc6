"""Settings that users write in YAML: reading them, checking them, and saying where they are wrong."""
