"""Runs a command with the tests' database set to a throwaway PostgreSQL."""

import os
import subprocess
import sys

from tests.servers import Cluster

if __name__ == "__main__":
    if not Cluster.programs():
        sys.exit("PostgreSQL is not installed.")
    with Cluster("-c fsync=off") as cluster:
        sys.exit(
            subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": cluster.url()})
        )
