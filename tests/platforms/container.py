"""Builds the Dockerfile and plays on the image. Needs root, buildah and mmdebstrap.

It builds on a Debian made here, so that no image registry is needed. It runs the image's command
and health check by hand, since published ports need a full container runtime.
"""

import json
import os
import re
import ssl
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.servers import ROOT, Visitor, eventually, free_port

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def build(buildah, folder):
    sites = output("apt-get", "indextargets", "--format", "$(REPO_URI)").split()
    mirror = next(site for site in sites if "security" not in site)
    packages = "--include=python3,python3-venv,python-is-python3,ca-certificates"
    output(
        "mmdebstrap", "--quiet", "--variant=apt", packages, "trixie", folder / "base.tar", mirror
    )
    base = output(*buildah, "from", "scratch")
    output(*buildah, "add", base, folder / "base.tar", "/")
    output(*buildah, "config", "--env", f"PATH={PATH}", base)
    output(*buildah, "commit", base, "localhost/base")
    # pip in the image trusts what this machine trusts.
    trust = f"{ssl.get_default_verify_paths().cafile}:/etc/ssl/certs/ca-certificates.crt:ro"
    options = (
        "--pull-never",
        "--format",
        "docker",
        "-v",
        trust,
        "--build-arg",
        "BASE=localhost/base",
    )
    output(*buildah, "build", *options, "-t", "localhost/fivefold", ROOT)
    return json.loads(output(*buildah, "inspect", "localhost/fivefold"))["Docker"]["config"]


def check(folder):
    buildah = ("buildah", "--root", folder / "store", "--storage-driver", "vfs")
    image, port, log = build(buildah, folder), free_port(), folder / "log"
    assert (image["User"], list(image["Volumes"])) == ("10001:10001", ["/data"])
    (folder / "volume").mkdir()
    os.chown(folder / "volume", 10001, 10001)
    container = output(*buildah, "from", "--pull-never", "localhost/fivefold")
    # Buildah hides a mount at the image's own volume.
    run = (
        *buildah,
        "run",
        "-v",
        f"{folder}/volume:/vol",
        "-e",
        "FIVEFOLD_DATA_DIR=/vol",
        container,
        "--",
    )
    output(*run, "python", "-c", "import psycopg")
    on_loopback = ("--host", "127.0.0.1", "--port", str(port))
    with (
        log.open("w") as out,
        subprocess.Popen([*run, *image["Cmd"], *on_loopback], stdout=out) as serving,
    ):
        try:
            eventually(lambda: "Data is kept" in log.read_text(), 90)
            assert "FIVEFOLD_PUBLIC_URL is not set" in log.read_text()
            output(
                *run,
                *(re.sub("8000", str(port), part) for part in image["Healthcheck"]["Test"][1:]),
            )
            gm = Visitor(f"http://localhost:{port}").sign_up()
            campaign = gm.new_campaign()
            gm.roll(gm.paste(campaign))
            assert f"{gm.url}/join/" in gm.http.get(f"/campaigns/{campaign['id']}/people/").text
            assert (folder / "volume/fivefold.sqlite3").stat().st_uid == 10001
        finally:
            for process in psutil.Process(serving.pid).children(recursive=True):
                process.terminate()
    print("The image builds and serves.")


if __name__ == "__main__":
    os.environ["BUILDAH_ISOLATION"] = "chroot"
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        Path(temporary).chmod(0o755)
        check(Path(temporary))
