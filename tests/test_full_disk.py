"""On a full disk people can still read, and a write is told why it did not go through."""

import asyncio
import errno
import os
import re
import tempfile
from io import BytesIO
from unittest.mock import AsyncMock, Mock

import pytest
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection

from config import environment
from config.errors import DATABASE_DOWN
from config.server.limits import BodyLimit
from tests.test_routes import OURS, path_to


def no_room(execute, sql, *args):
    if re.match("INSERT|UPDATE|DELETE", sql):
        raise OperationalError("database or disk is full")
    return execute(sql, *args)


def test_every_page_opens_for_someone_who_has_not_been_here_today(table):
    paths = [path_to(name, table) for name in OURS if not name.startswith("api:")]
    for client in (table.gm.client, table.player.client):
        usual = [client.get(path).status_code for path in paths]
        session = client.session
        session["renewed"] = "2020-01-01"
        session.save()
        with connection.execute_wrapper(no_room):
            now = [client.get(path).status_code for path in paths]
        assert dict(zip(paths, now, strict=True)) == dict(zip(paths, usual, strict=True))
        assert Session.objects.get(pk=session.session_key).get_decoded()["renewed"] == "2020-01-01"


def test_a_roll_gets_the_usual_message(table):
    client = table.player.client
    client.raise_request_exception = False
    with connection.execute_wrapper(no_room):
        reply = table.player.tap("table-dice", table.campaign, dice="d6", visibility="public")
    assert (reply.status_code, reply.text) == (503, DATABASE_DOWN)


@pytest.mark.parametrize("has_a_temporary_folder", [True, False])
def test_a_large_upload_gets_the_usual_message(monkeypatch, has_a_temporary_folder):
    class Full(BytesIO):
        write = Mock(side_effect=OSError(errno.ENOSPC, "No space left on device"))

    opened = Full() if has_a_temporary_folder else FileNotFoundError("No usable directory")
    monkeypatch.setattr(tempfile, "TemporaryFile", Mock(side_effect=[opened]))
    scope = {"type": "http", "method": "POST", "path": "/api/v1/campaigns/import", "headers": []}
    receive = AsyncMock(return_value={"type": "http.request", "body": b"x" * 2**21})
    asyncio.run(BodyLimit(None)(scope, receive, send := AsyncMock()))
    start, body = (call.args[0] for call in send.call_args_list)
    assert (start["status"], DATABASE_DOWN in body["body"].decode()) == (503, True)


@pytest.mark.parametrize("owned_by_root", ["data", "fivefold.sqlite3"])
@pytest.mark.parametrize(
    ("in_a_container", "how"), [(False, "sudo"), (True, "--user root fivefold")]
)
def test_a_folder_that_cannot_be_written_names_the_fix(
    tmp_path, monkeypatch, owned_by_root, in_a_container, how
):
    (folder := tmp_path / "data").mkdir()
    (folder / "fivefold.sqlite3").touch()
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != owned_by_root)
    fix = f"{how} chown -R {os.getuid()}:{os.getgid()} {folder}"
    with pytest.raises(ImproperlyConfigured, match=f"user {os.getuid()}.*{re.escape(fix)}"):
        environment.secret_key(folder, in_a_container)
