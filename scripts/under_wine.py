"""Run the demo and the tests on a Windows Python, under Wine.

Needs Debian or a system like it, uv and micromamba. Wine comes from apt, Python from conda-forge
and the locked dependencies from PyPI. Other arguments go to pytest, as in `tests/store -x`.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON_VERSION = "3.11"  # Later ones ask WMI about the system, through a call that Wine 8 lacks.
DEBIAN_PACKAGES = {
    "wine": ["wine", "wine64"],
    "x86_64-w64-mingw32-gcc": ["gcc-mingw-w64-x86-64-win32"],
}
# Wheels built with Rust get their random bytes from bcryptprimitives.dll, which Wine 8 lacks.
RANDOM_BYTES_SOURCE = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return SystemFunction036(data, (ULONG)size);
}
"""


class Windows:
    """A Wine prefix. Its Python and its copy of the project have a space in their paths."""

    def __init__(self, folder):
        self.prefix = folder / "wine"
        self.python = self.prefix / "drive_c/Program Files/Python"
        self.project = self.prefix / "drive_c/My Projects/ultimatethinking"
        self.dll = self.prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        # Nothing else is passed on: with CI set, for one, a missing PostgreSQL would be a failure.
        self.env = {
            "HOME": str(folder),
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            # No prompts to install Mono or Gecko, and no debugger. Python brings the real C
            # runtime, which has functions that Wine's own lacks.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
            "WINEPATH": r"C:\Program Files\Python\Library\bin",
        }

    def run(self, *words, check=True):
        """Its output goes through a pipe, since Python under Wine cannot write to a Unix file."""
        with subprocess.Popen(
            ["wine", *map(str, words)],
            cwd=self.project if self.project.exists() else None,
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            process.stdin.close()
            while chunk := process.stdout.read1():
                sys.stdout.buffer.write(chunk)
                sys.stdout.flush()
        if check and process.returncode:
            sys.exit(f"{words[0]} exited with status {process.returncode}")
        return process.returncode

    def run_python(self, *words, check=True):
        return self.run(r"C:\Program Files\Python\python.exe", *words, check=check)


def run(*words, **options):
    return subprocess.run([str(word) for word in words], check=True, cwd=ROOT, **options)


def install_debian_packages():
    missing = [names for program, names in DEBIAN_PACKAGES.items() if not shutil.which(program)]
    if missing:
        apt = [*(["sudo"] if os.geteuid() else []), "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--no-install-recommends", *(n for names in missing for n in names))


def create(windows):
    if not windows.prefix.exists():
        windows.run("wineboot", "--init")
        windows.run("winecfg", "-v", "win10")
    if not windows.dll.exists():
        compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-x", "c", "-", "-ladvapi32"]
        run(*compiler, "-o", windows.dll, input=RANDOM_BYTES_SOURCE, text=True)
    if not windows.python.exists():
        with tempfile.TemporaryDirectory(dir=windows.prefix) as scratch:
            made = Path(scratch, "python")
            source = ["--platform", "win-64", "--override-channels", "-c", "conda-forge"]
            run("micromamba", "create", "-qy", "-p", made, *source, f"python={PYTHON_VERSION}")
            # micromamba puts pip in a Unix `lib`, which Windows would confuse with its own `Lib`.
            shutil.rmtree(made / "lib", ignore_errors=True)
            made.rename(windows.python)


def install_project(windows, uv):
    listed = run("git", "ls-files", "-coz", "--exclude-standard", capture_output=True, text=True)
    shutil.rmtree(windows.project, ignore_errors=True)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.stdout.split("\0")):
        (windows.project / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, windows.project / name)

    export = ["export", "--frozen", "--no-emit-project", "--no-hashes", "--no-dev"]
    locked = run(uv, *export, "--group", "test", capture_output=True).stdout
    target = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION]
    packages = windows.python / "Lib/site-packages"
    run(uv, "pip", "install", "-q", *target, "--target", packages, "pip", "-r", "-", input=locked)

    # Only an installer that runs on Windows makes the commands' .exe files.
    run(uv, "build", "-q", "--wheel", "--out-dir", windows.project / "dist")
    [wheel] = (windows.project / "dist").glob("*.whl")
    offline = ["--no-index", "--no-deps", "--force-reinstall", "--no-warn-script-location"]
    windows.run_python("-m", "pip", "install", "-q", *offline, f"dist/{wheel.name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path.home() / ".cache/ultimatethinking-wine",
        help="where Wine's files are kept for the next run (default: %(default)s)",
    )
    args, for_pytest = parser.parse_known_args()
    uv = shutil.which("uv", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if not (uv and shutil.which("micromamba")):
        parser.error("uv and micromamba must be on the path")
    args.folder.mkdir(parents=True, exist_ok=True)
    windows = Windows(args.folder.resolve())
    install_debian_packages()
    create(windows)
    install_project(windows, uv)
    demo = windows.run(r"C:\Program Files\Python\Scripts\ultimatethinking.exe", "demo", check=False)
    tests = windows.run_python("-m", "pytest", *for_pytest, check=False)
    print(f"The demo exited with status {demo}, and pytest with status {tests}.")
    return 1 if demo or tests else 0


if __name__ == "__main__":
    sys.exit(main())
