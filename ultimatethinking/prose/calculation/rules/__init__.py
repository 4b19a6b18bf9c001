"""The named reasons to say nothing about an equation whose sides differ.

Each module holds one table, in the order in which `judge` asks them:

- `notation`: part of it is algebra, code or a sign that the reader does not know.
- `shapes`: it is a range, a split or a bundle, and no calculation.
- `claims`: the writer does not offer the result as the calculation's value.
- `other_values`: the result reports something else that follows from the operands.
- `shorthand`: the gap is the one that a known shorthand leaves.
- `doubts`: the wording is doubtful, and the gap does not look like a slip.
- `stance`: the writer quotes it, asks about it or calls it wrong.

A rule carries an example. A test shows that the example passes, and is reported without the rule.
"""
