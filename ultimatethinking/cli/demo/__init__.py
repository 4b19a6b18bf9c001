"""One debugging story, played against the real server."""
