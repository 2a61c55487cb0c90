"""What `serve` runs: the two lanes for HTTP, the sockets, and the background threads."""
