from whitenoise.storage import CompressedManifestStaticFilesStorage


class Storage(CompressedManifestStaticFilesStorage):
    """Also puts the hashed names into the scripts' imports.

    For that, each import must end in a semicolon, and none may be circular.
    """

    support_js_module_import_aggregation = True
