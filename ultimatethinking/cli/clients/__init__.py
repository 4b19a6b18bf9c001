"""The programs that start this server: where they keep their settings, and how to edit them."""
