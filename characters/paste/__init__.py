"""Stat blocks as people post them, which `reader` reads in stages. `writer` goes the other way.

1. `markup` sets spoilers aside, and turns Markdown and BBCode into text.
2. `signs` knows invisible characters, and the bullets and punctuation of any script.
3. `cells` finds the rows of tables, and `grid` turns them into lines.
4. `lines` says what each line looks like, and `sorter` sorts them into sheets.

`doubts` words a warning for each guess. A line such as "Skill: \\ Bluff (1)" needs no guess.
"""
