from django.db import models


class Portrait(models.Model):
    """A picture, which any number of characters and entries may share. It never changes.

    It is in the database so that backups, several processes and access rules need nothing more.
    """

    # A digest of its bytes, and so an address that browsers can cache for good.
    digest = models.CharField(max_length=32, primary_key=True)
    large = models.BinaryField()
    small = models.BinaryField()

    def __str__(self) -> str:
        return self.digest
