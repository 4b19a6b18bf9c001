"""The stored form of events."""

import sqlite3
from contextlib import closing

import orjson
import pytest

from tests.test_formats import FORMAT_1
from ultimatethinking.ledger import events
from ultimatethinking.ledger.export import validation
from ultimatethinking.ledger.export.validation import Damaged


def test_events_of_format_1_are_stored_again_byte_for_byte():
    address = f"{(FORMAT_1 / 'ledger.db').as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as db:
        entries = [entry for (entry,) in db.execute("SELECT events FROM entries")]
    assert len(entries) > 10
    for entry in entries:
        again = (events.encode(events.decode(stored)) for stored in orjson.loads(entry))
        assert b"[" + b",".join(again) + b"]" == entry


def test_a_saved_field_with_no_rule_of_its_own_is_validated_by_its_type(agent):
    agent.think("One.", assumptions=["It holds"])
    exported = agent.export()
    exported["items"][0]["ledger"]["ticked"] = "yes"
    with pytest.raises(Damaged, match=r"items\.0\.ledger\.ticked"):
        validation.validate(exported)
