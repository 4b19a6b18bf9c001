import pytest

from ultimatethinking.prose.calculation import judge
from ultimatethinking.prose.calculation.rules.table import Table
from ultimatethinking.prose.calculation.scan import scan

TABLES = [table for table in vars(judge).values() if isinstance(table, Table)]
RULES = [pytest.param(table, rule, id=rule.name) for table in TABLES for rule in table.rules]


def test_every_table_is_found():
    assert len(TABLES) == 7


@pytest.mark.parametrize(("table", "rule"), RULES)
def test_the_example_passes_and_needs_its_rule(monkeypatch, table, rule):
    assert scan(rule.example) == ()
    others = {other: function for other, function in table.rules.items() if other != rule}
    monkeypatch.setattr(table, "rules", others)
    assert scan(rule.example) != ()
