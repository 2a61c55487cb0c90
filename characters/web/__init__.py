"""What every request needs, whether for a page or for the API."""
