import re
import unicodedata

from django.utils.http import content_disposition_header


def attachment(name: str, extension: str) -> dict[str, str]:
    """The headers that make a browser save a response as a file."""
    filename = f"{_slug(name) or 'fivefold'}.{extension}"
    return {"Content-Disposition": content_disposition_header(True, filename) or ""}


def _slug(name: str) -> str:
    """Like Django's `slugify`, which drops the marks that many scripts write their vowels with."""
    signs = unicodedata.normalize("NFKC", name).lower()
    kept = (s for s in signs if unicodedata.category(s)[0] in "LMN" or s in " -_\u200c\u200d")
    return re.sub("[- ]+", "-", "".join(kept)).strip("-_")
