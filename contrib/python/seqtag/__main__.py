"""Run the tagger command that the wheel holds."""

import os
import signal
import subprocess
import sys

from ._process import PROGRAM


def main() -> None:
    if sys.platform == "win32":  # which cannot replace a process
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the command too
        sys.exit(subprocess.call([PROGRAM, *sys.argv[1:]]))
    os.execv(PROGRAM, ["tagger", *sys.argv[1:]])


if __name__ == "__main__":
    main()
