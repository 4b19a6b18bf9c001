"""Text and calls in which nothing is known to be wrong, so that a finding is likely noise."""

from collections import Counter

from benchmarks.checks.reader import read, report


async def prose(reader, path):
    paragraphs, flagged = read(path), 0
    for paragraph in paragraphs:
        (findings,) = await reader.think([paragraph["text"]])
        if findings:
            flagged += 1
            reader.note("flagged", paragraph["text"], findings)
    report("Design paragraphs with any finding", flagged, len(paragraphs))


async def agents(reader, path):
    runs = [run for run in read(path) if run["resolved"]]
    flagged, by_code = 0, Counter()
    for run in runs:
        findings = await reader.think(run["thoughts"])
        flagged += any(findings)
        by_code.update({finding["code"] for step in findings for finding in step})
        for text, found in zip(run["thoughts"], findings, strict=True):
            if found:
                reader.note(run["id"], text, found)
        await reader.forget()
    report("Resolved runs with any finding", flagged, len(runs))
    for code, count in by_code.most_common():
        report(f"  with {code}", count, len(runs))


async def calls(reader, path):
    sent = accepted = 0
    for run in read(path):
        for call in run["calls"]:
            reply = await reader.send(call)
            sent += 1
            if isinstance(reply, str):
                reader.note(f"refused ({reply})", call)
                continue
            accepted += 1
            if "findings" in reply:
                reader.note("flagged", call["thought"], reply["findings"])
        await reader.forget()
    report("Calls accepted as sent", accepted, sent)
