"""The `webwell` command, which is the same code as the stand-alone binary."""

import signal
import sys

from . import _native
from ._command import command


def main() -> int:
    # Python's own handler only sets a flag, which nothing would read until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    program, *arguments = command()
    return _native.main(sys.argv[1:], program, arguments)


if __name__ == "__main__":
    sys.exit(main())
