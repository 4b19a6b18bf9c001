"""A whole ledger as one document: writing it, checking it and restoring it."""
