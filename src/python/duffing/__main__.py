"""The command `duffing`."""

import ctypes
import os
import signal
import sys

from ._library import library


def main() -> int:
    for taken_over in signal.SIGINT, signal.SIGPIPE:
        if taken_over == signal.SIGPIPE or signal.getsignal(taken_over) != signal.SIG_IGN:
            signal.signal(taken_over, signal.SIG_DFL)
    words = [os.fsencode(word) for word in sys.argv[1:]]
    return int(library.bridge_command((ctypes.c_char_p * (len(words) + 1))(*words)))


if __name__ == "__main__":
    sys.exit(main())
