from whitenoise.storage import CompressedManifestStaticFilesStorage


class Collected(CompressedManifestStaticFilesStorage):
    """Static files that several servers share. Collecting nothing would empty their manifest."""

    def post_process(self, *args, **kwargs):
        return []
