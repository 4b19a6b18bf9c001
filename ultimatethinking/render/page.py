"""The viewer's page: one HTML file with its styles, its scripts and, in an export, its session."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

import orjson

from ultimatethinking.analysis.findings import open_findings
from ultimatethinking.ledger.export.document import whole_ledger
from ultimatethinking.ledger.goals import describe_goal, unbacked_criteria
from ultimatethinking.ledger.model import Json
from ultimatethinking.render.layout import lay_out

_STYLES = ("theme.css", "frame.css", "entries.css", "graph.css", "details.css")
_LIVE_STYLES = (*_STYLES, "sessions.css")
# They are joined into one module, in this order.
_SCRIPTS = (
    *("dom.js", "address.js", "preferences.js", "session.js", "prose.js", "entries.js"),
    *("matrix.js", "records.js", "receipts.js", "details.js", "overview.js", "header.js"),
    *("timeline.js", "links.js", "graph.js", "side.js", "app.js", "controls.js"),
)
_EXPORT_SCRIPTS = (*_SCRIPTS, "offline.js")
_LIVE_SCRIPTS = (
    *_SCRIPTS,
    *("sessions.js", "hits.js", "knowledge.js", "projects.js", "follow.js", "live.js"),
)


def to_html(document: Json) -> str:
    """A whole export as one file that works offline and makes no request."""
    # With no "<" in it, nothing in the data can end its element or start a comment.
    data = orjson.dumps(page_data(document)).decode().replace("<", "\\u003c")
    return _page(_STYLES, _EXPORT_SCRIPTS, data)


def live_html() -> str:
    """The same page with no session in it. It asks the server that it came from for one."""
    return _page(_LIVE_STYLES, _LIVE_SCRIPTS, None)


def page_data(document: Json) -> Json:
    """The session's entries as they are exported, and all that is worked out from them."""
    ledger = whole_ledger(document)
    nodes = [*document["thoughts"], *document.get("records", [])]
    return {
        "sessionId": document["sessionId"],
        "updatedAt": document["updatedAt"],
        "truncated": bool(document.get("truncated")),
        "goal": describe_goal(ledger),
        "unbacked": [item.id for item in unbacked_criteria(ledger)],
        "plan": ledger.plan,
        "nodes": sorted(nodes, key=lambda entry: entry["ledger"]["order"]),
        "conclusions": [node.id for node in ledger.thoughts.values() if ledger.is_conclusion(node)],
        "items": document.get("items", []),
        "openFindings": [finding.id for finding in open_findings(ledger, ledger.nodes.values())],
        "graph": lay_out(ledger),
    }


def _page(styles: tuple[str, ...], scripts: tuple[str, ...], data: str | None) -> str:
    import jinja2

    style = "\n".join(map(_asset, styles))
    script = "\n".join(map(_asset, scripts))
    policy = (
        "default-src 'none'",
        f"script-src {_digest(script)}",
        f"style-src {_digest(style)}",
        "img-src data:",  # the icon, without which browsers ask for /favicon.ico
        "connect-src 'self'" if data is None else "connect-src 'none'",
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
    )
    template = jinja2.Template(_asset("page.html"), autoescape=True, keep_trailing_newline=True)
    page: str = template.render(policy="; ".join(policy), style=style, script=script, data=data)
    return page


def _asset(name: str) -> str:
    return (files(__package__) / "viewer" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
