"""A GM's cast as a spreadsheet: reading a file, updating NPCs from it, and writing one."""
