from django.contrib.staticfiles.apps import StaticFilesConfig
from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticFiles(StaticFilesConfig):
    # Libraries bring these. They are large, and no page loads them.
    ignore_patterns = [
        *StaticFilesConfig.ignore_patterns,
        "redoc*",
        "htmax*",
        "hx-*",
        "*-4.js",
        "*-4.min.js",
    ]


class Storage(CompressedManifestStaticFilesStorage):
    """Also puts the hashed names into the scripts' imports.

    For that, each import must end in a semicolon, and none may be circular.
    """

    support_js_module_import_aggregation = True
    # Where a folder lists a script before those that it imports, as on Windows, each link of a
    # chain of imports takes a pass. Django allows five, and stops early when it is done.
    max_post_process_passes = 30
