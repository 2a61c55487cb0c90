"""Prints what `make test-lowest` installs: each library at its floor, and the tools for testing."""

import tomllib
from pathlib import Path

if __name__ == "__main__":
    declared = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
    project = declared["project"]
    for library in (*project["dependencies"], *project["optional-dependencies"]["postgres"]):
        print(library.replace(">=", "=="))
    print(*declared["dependency-groups"]["dev"], sep="\n")
