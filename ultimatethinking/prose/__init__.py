"""Reads text: words, numbers, calculations, citations, credentials. It knows no ledger."""
