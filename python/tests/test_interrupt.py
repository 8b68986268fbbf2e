import signal
import subprocess
import sys

import pytest

#: Each would take minutes, or wait for half a minute for a server that is not there.
LONG_CALLS = [
    "tasks(16, 1_000_000)",
    "reward(['A->B\\nB->C\\nC->A\\n' * 50_000] * 100_000)",
    "game.hint()",
]
SCRIPT = """
import os, signal, subprocess, sys, threading
from hanoi_referee import connect, reward, tasks

command = [sys.argv[1], "--in-memory", "--listen", "127.0.0.1:0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, env={{}}) as server:
    game = connect(server.stdout.readline().split()[-1].decode()).new_game()
    server.kill()
# A background job inherits an ignored SIGINT, and Python then installs no handler for it.
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
{call}
"""


@pytest.mark.parametrize("call", LONG_CALLS)
def test_ctrl_c_stops_a_long_call(binaries, call):
    command = [sys.executable, "-c", SCRIPT.format(call=call), binaries / "hanoi-server"]
    ran = subprocess.run(command, capture_output=True, timeout=20)
    assert (ran.returncode, ran.stderr.split()[-1]) == (-signal.SIGINT, b"KeyboardInterrupt")
