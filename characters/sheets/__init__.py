"""The sheet as a plain value: what is legal, how it is read from outside, and how edits join."""
