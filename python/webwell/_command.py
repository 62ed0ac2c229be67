"""How to start the `webwell` command from this installation, which gives each PDF a process of its own."""

import os
import sys

from . import _native

# The extension alone: importing the package would take several times as long as starting the interpreter.
_START = "import sys; sys.path.append(sys.argv[1]); import _native; sys.exit(_native.main(sys.argv[2:], 'webwell', []))"


def command() -> list[str]:
    # In a frozen application, `sys.executable` would start the application again.
    if getattr(sys, "frozen", False) or not sys.executable:
        import shutil

        return [shutil.which("webwell") or "webwell"]
    # -I keeps the working directory and the user's packages off the path, and -S skips `site` and its .pth files.
    return [sys.executable, "-I", "-S", "-c", _START, os.path.dirname(os.path.abspath(_native.__file__))]
