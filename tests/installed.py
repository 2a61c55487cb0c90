"""Installs a wheel or a git URL in a fresh environment outside the checkout, and plays on it."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.servers import PASSWORD, ROOT, Server, Visitor


def check(folder, source, python=sys.executable):
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    programs = folder / "venv" / "bin"
    install = [
        programs / "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--no-compile",
    ]
    subprocess.run([*install, "--require-hashes", "-r", ROOT / "requirements.txt"], check=True)
    subprocess.run([*install, source], check=True)

    with Server(folder, program=[programs / "fivefold"]) as server:
        admin, setup = Visitor(server.url), re.search(r"/setup/\S+", server.log.read_text())[0]
        admin.post(setup, username="ada", password1=PASSWORD, password2=PASSWORD)
        sheet = admin.post("/demo/").headers["Location"]
        for path in (sheet, "/admin/characters/character/1/change/", "/api/v1/docs"):
            page = admin.http.get(path).raise_for_status().text
            assets = re.findall(r'"(/static/[^"]+)"', page)
            assert assets, path
            for asset in assets:
                admin.http.get(asset).raise_for_status()
        admin.token = server.manage("token", "ada").stdout.strip()
        assert admin.roll({"id": 1}, faces=[2, 3])["offer"] == {"cost": 1, "outcome": "success"}
    print(f"{source} installs and serves, on {python}.")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        check(Path(temporary), *sys.argv[1:])
