"""Worked solutions, whose mistakes are labelled or planted."""

import re

from benchmarks.checks.reader import about_calculations, read, report

# The value that a message gives as right, not an operand that it quotes.
RIGHT_VALUE = re.compile(r" is [$€£]?(-?\d+(?:\.\d+)?)(?!.* is .*, not )")


async def traces(reader, path):
    entries, agreeing = read(path), 0
    for trace in entries:
        findings = await reader.think(trace["steps"])
        errors = (i for i, step in enumerate(findings) if any(f["level"] == "error" for f in step))
        first, label = next(errors, None), trace["mistake"]
        if first == label:
            agreeing += 1
        else:
            step = label if first is None else first
            reader.note(f"found {first}, labelled {label}", trace["steps"][step], findings[step])
    report("Traces whose first error is the labelled step", agreeing, len(entries))


async def lines(reader, path):
    entries, flagged, caught = read(path), 0, 0
    for line in entries:
        if findings := await reader.calculation_findings(line["text"]):
            flagged += 1
            reader.note("flagged", line["text"], findings)
    report("Solution lines flagged as written", flagged, len(entries))
    planted = [line for line in entries if "planted" in line]
    for line in planted:
        findings = await reader.calculation_findings(line["planted"])
        messages = (re.sub(r"(?<=\d),(?=\d)", "", finding["message"]) for finding in findings)
        if line["right"] in (float(v) for text in messages for v in RIGHT_VALUE.findall(text)):
            caught += 1
        else:
            reader.note(f"missed {line['right']}", line["planted"], findings)
    report("Planted slips caught with the right value", caught, len(planted))


async def science(reader, path):
    correct = wrong = false_alarms = at_the_mistake = anywhere = 0
    for solution in read(path):
        steps, mistake = solution["steps"], solution["mistake"]
        findings = [about_calculations(step) for step in await reader.think(steps)]
        if mistake is None:
            correct += 1
            false_alarms += any(findings)
            for text, found in zip(steps, findings, strict=True):
                if found:
                    reader.note("flagged in a correct solution", text, found)
        else:
            wrong += 1
            at_the_mistake += any(findings[mistake : mistake + 1])
            anywhere += any(findings)
    report("Correct solutions flagged", false_alarms, correct)
    report("Wrong solutions flagged at their first wrong step", at_the_mistake, wrong)
    report("Wrong solutions flagged at any step", anywhere, wrong)
