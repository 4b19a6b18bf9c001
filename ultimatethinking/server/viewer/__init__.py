"""The live viewer: a server on loopback, and what its page asks it for."""
