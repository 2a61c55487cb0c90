"""Backups of a SQLite installation: their files, the daily one, and the admin's download."""
