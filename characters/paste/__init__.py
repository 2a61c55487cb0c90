"""Stat blocks as people post them, which `reader` reads in stages. `writer` goes the other way.

1. `secrets` sets aside whatever is in a spoiler, or in any other wrapper.
2. `table` reads a table that has a character in each row or column. For any other text:
3. `lines` says what each line looks like, with `markup` taken off, and `sorter` sorts them.

Each character is a `Draft`, which may still have problems for the builder to show. What cannot be
placed goes to its notes. A line such as "Skill: \\ Bluff (1)" is exact, and is taken as it stands.
"""
