"""Stat blocks as people post them. `lines` classifies, `reader` assembles, `writer` prints."""
