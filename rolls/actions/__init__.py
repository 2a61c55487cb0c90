"""One transactional function for each move, shared by the pages and the API."""
