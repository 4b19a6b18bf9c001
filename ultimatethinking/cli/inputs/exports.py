"""Exported sessions in a file."""

from ultimatethinking.cli.inputs.decoding import BadFile
from ultimatethinking.cli.inputs.json_file import JsonFile, Located
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.export.validation import Damaged, NewerFormat, validate
from ultimatethinking.ledger.model import Json


def is_export(value: object) -> bool:
    return isinstance(value, dict) and "formatVersion" in value


def checked_export(file: JsonFile, located: Located) -> Json:
    try:
        return validate(located.value)
    except Refusal as refusal:
        path = refusal.path if isinstance(refusal, Damaged) else ()
        path = ("formatVersion",) if isinstance(refusal, NewerFormat) else path
        raise BadFile(file.name, str(refusal), file.line_of(file.nearest(located, path))) from None
