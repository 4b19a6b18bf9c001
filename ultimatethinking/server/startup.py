"""Makes importing the SDK quicker. Codex leaves out a server that is slow to list its tools.

These tricks lean on how pydantic and the SDK are built. Where a newer release defeats one, the
server only starts more slowly.
"""

import gc
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def quick_imports() -> Iterator[None]:
    """Within it, pydantic builds a model's validator on first use, and the collector rests."""
    gc.disable()
    from pydantic import BaseModel

    with suppress(Exception):
        BaseModel.model_config["defer_build"] = True
    try:
        _import_low_level_server_alone()
        yield
    finally:
        with suppress(Exception):
            del BaseModel.model_config["defer_build"]
        gc.freeze()  # all of it lives as long as the process, so need never be scanned
        gc.set_threshold(20_000)  # a ledger has no cycles, so scanning it often only delays calls
        gc.enable()


def _import_low_level_server_alone() -> None:
    """The SDK's packages import its whole client and high-level server, which we never use."""
    if "mcp" in sys.modules:
        return
    try:
        for package in ("mcp", "mcp.server"):
            _postpone_init(package)
        importlib.import_module("mcp.server.lowlevel")
    except Exception:  # An SDK that needs its own order of imports gets it, from a clean start.
        for name in [name for name in sys.modules if name.partition(".")[0] == "mcp"]:
            del sys.modules[name]


def _postpone_init(name: str) -> None:
    """Register a package whose `__init__` runs only when one of its own names is first wanted."""
    spec = importlib.util.find_spec(name)
    if not spec or not (loader := spec.loader):
        raise ImportError(name)
    package = sys.modules[name] = importlib.util.module_from_spec(spec)

    def finish_importing(wanted: str) -> object:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, wanted)

    vars(package)["__getattr__"] = finish_importing
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, package)
