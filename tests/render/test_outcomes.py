from ultimatethinking.render.outcomes import outcome_lines


def test_a_dead_ends_own_command_is_not_shown_under_its_refutation():
    dead_end = {"kind": "dead end", "date": "2026-01-05", "id": "old/t1", "text": "It is the pool."}
    dead_end |= {"by": "old/t2", "reason": "The pool is idle.", "commands": ["make load"]}
    _, *lines = ("".join(text for text, _ in line.spans) for line in outcome_lines([dead_end]))
    assert lines == [
        "It is the pool.",
        "Checked with: make load",
        "Refuted by old/t2: The pool is idle.",
    ]
