"""`export SESSION`: the whole session, past the window too, in a form to keep or share."""

import argparse
import errno
import os
import sys
from pathlib import Path

from ultimatethinking.cli import stored
from ultimatethinking.cli.atomic import write_atomically
from ultimatethinking.errors import Refusal
from ultimatethinking.graph.builder import thought_graph
from ultimatethinking.ledger.export.document import whole_ledger
from ultimatethinking.ledger.model import Json
from ultimatethinking.render.diagrams import to_dot, to_mermaid
from ultimatethinking.render.markdown import to_markdown
from ultimatethinking.render.terminal import json_text

EXAMPLE = "export latest --format markdown -o decision.md"

FORMATS = {  # and the endings of their files
    "json": (".json",),
    "markdown": (".md", ".markdown"),
    "mermaid": (".mmd", ".mermaid"),
    "dot": (".dot", ".gv"),
    "html": (".html", ".htm"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    stored.add_session_options(parser)
    parser.add_argument(
        "--format", choices=FORMATS, help="default: by the ending of FILE, else json"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="default: stdout")


def run(args: argparse.Namespace) -> int:
    _, document = stored.chosen_document(args)
    path = None if args.output in (None, "-") else Path(args.output)
    ending = path.suffix.lower() if path else ""
    by_ending = next((name for name, endings in FORMATS.items() if ending in endings), "json")
    text = rendered(document, args.format or by_ending)
    if not path:
        sys.stdout.write(text)
        return 0
    try:
        _write(path, text.encode())
    except OSError as error:
        raise Refusal(f"Cannot write {path} ({error.strerror}).") from None
    return 0


def _write(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        path.write_bytes(content)
        return
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    target = Path(os.path.realpath(path))  # A link stays a link.
    write_atomically(target, content, like=target, new_mode=0o666)


def rendered(document: Json, format_name: str) -> str:
    if format_name == "json":
        return json_text(document)
    if format_name == "html":
        from ultimatethinking.render.page import to_html

        return to_html(document)
    ledger = whole_ledger(document)
    if format_name == "markdown":
        return to_markdown(ledger, document["sessionId"])
    graph = thought_graph(ledger)
    return to_mermaid(graph) if format_name == "mermaid" else to_dot(graph)
