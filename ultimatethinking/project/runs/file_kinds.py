"""Tells from a path whether a change to that file can outdate a run."""

from pathlib import PurePosixPath

from ultimatethinking.prose.surroundings import regex, word_set

_PROSE_SUFFIXES = word_set(".md .markdown .mdx .rst .adoc .asciidoc")
_PROSE_NAMES = word_set(
    "readme license licence copying notice authors contributors contributing changelog changes "
    "news history todo notes"
)
_DOCUMENTATION_FOLDERS = word_set("doc docs documentation")
_PAGE_SUFFIXES = word_set(".txt .html .png .jpg .jpeg .gif .svg .webp .pdf")
_LITTER = word_set(
    "__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv node_modules "
    ".coverage .DS_Store .claude .codex .gemini"
)
_SOURCE_SUFFIXES = word_set(
    ".py .pyi .pyx .js .jsx .mjs .cjs .ts .tsx .vue .svelte .css .scss .go .rs .java .kt .kts "
    ".scala .rb .php .cs .fs .c .h .cc .cpp .hpp .m .swift .dart .ex .exs .erl .hs .ml .clj .lua "
    ".pl .r .jl .zig .sh .ps1 .sql .proto .tf .gradle .cmake .toml .yaml .yml .ini .cfg"
)
_SOURCE_NAMES = (
    r"(?:make|docker|just|gem|rake)file|package\.json|pom\.xml|go\.mod|cmakelists\.txt"
    r"|requirements.*\.txt|.*(?:config|settings).*\.(?:json|xml)|\.env.*"
)
_OUTPUT_WORDS = word_set(
    "log logs out output outputs report reports result results junit cov coverage htmlcov lcov "
    "prof profile trace bench benchmark corpus crash crashes failures artifacts cache tmp temp "
    "build dist target"
)


def is_documentation(path: str) -> bool:
    name = PurePosixPath(path.lower())
    if name.suffix in _PROSE_SUFFIXES:
        return True
    if name.stem in _PROSE_NAMES and name.suffix in ("", ".txt"):
        return True
    return name.suffix in _PAGE_SUFFIXES and not _DOCUMENTATION_FOLDERS.isdisjoint(name.parts[:-1])


def is_tool_litter(path: str) -> bool:
    """Whether an untracked file is one that tools leave behind, and most projects ignore."""
    return not _LITTER.isdisjoint(path.split("/"))


def is_source(path: str) -> bool:
    """Whether it is code or settings, and so is never taken for a command's report or log."""
    name = PurePosixPath(path.lower())
    return name.suffix in _SOURCE_SUFFIXES or bool(regex(_SOURCE_NAMES).fullmatch(name.name))


def looks_like_output(path: str) -> bool:
    """Whether a word of the path, as in `fuzz.log` or `reports/a.xml`, says that it is output."""
    return not _OUTPUT_WORDS.isdisjoint(regex(r"[a-z]+").findall(path.lower()))
