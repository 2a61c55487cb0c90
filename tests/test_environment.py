"""Settings as hosts really type them: empty, padded, or with a variable that nothing expanded."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment


@pytest.mark.parametrize(("typed", "number"), [("", 7), (" ", 7), ("0", 0), (" 30\r", 30)])
def test_a_number(monkeypatch, typed, number):
    monkeypatch.setenv("FIVEFOLD_BACKUP_DAYS", typed)
    assert environment.whole_number("FIVEFOLD_BACKUP_DAYS", 7) == number


@pytest.mark.parametrize("typed", ["lots", "-1", "1.5", "$DAYS"])
def test_what_is_no_whole_number_is_quoted(monkeypatch, typed):
    monkeypatch.setenv("FIVEFOLD_BACKUP_DAYS", typed)
    with pytest.raises(ImproperlyConfigured) as refusal:
        environment.whole_number("FIVEFOLD_BACKUP_DAYS", 7)
    assert str(refusal.value) == f"FIVEFOLD_BACKUP_DAYS must be a whole number, not '{typed}'."


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("", ""),
        (" ", ""),
        (" HTTPS://Dice.Example.org/ ", "https://dice.example.org"),
        ("http://laptop:8000", "http://laptop:8000"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
    ],
)
def test_the_public_url(monkeypatch, typed, url):
    monkeypatch.setenv("FIVEFOLD_PUBLIC_URL", typed)
    assert environment.public_url().geturl() == url


@pytest.mark.parametrize("typed", ["example.org", "https://example.org/dice", "http://[", "$URL"])
def test_what_is_no_public_url(monkeypatch, typed):
    monkeypatch.setenv("FIVEFOLD_PUBLIC_URL", typed)
    with pytest.raises(ImproperlyConfigured, match="must look like https://"):
        environment.public_url()


@pytest.mark.parametrize("typed", ["", " "])
def test_an_empty_database_url_means_sqlite(monkeypatch, tmp_path, typed):
    monkeypatch.setenv("DATABASE_URL", typed)
    assert environment.database(tmp_path)["NAME"] == tmp_path / environment.SQLITE_FILE


def test_a_database_url_keeps_its_password(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", " postgres://pat:$a$b@localhost/dice ")
    database = environment.database(tmp_path)
    assert (database["PASSWORD"], database["NAME"]) == ("$a$b", "dice")


def test_no_cursor_outlives_a_transaction_on_postgresql(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgres://pat@localhost/dice")
    assert environment.database(tmp_path)["DISABLE_SERVER_SIDE_CURSORS"] is True


def test_a_database_url_that_nothing_expanded_is_a_mistake(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "$DATABASE_URL")
    with pytest.raises(ImproperlyConfigured, match="must look like postgres://"):
        environment.database(tmp_path)


def test_a_secret_key_is_taken_exactly(monkeypatch, tmp_path):
    monkeypatch.setenv("FIVEFOLD_SECRET_KEY", "$key ")
    assert environment.secret_key(tmp_path) == "$key "
