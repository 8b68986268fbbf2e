import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARIES = Path(os.environ.get("HANOI_BINARIES", ROOT / "target" / "debug"))


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def binaries():
    return BINARIES


@pytest.fixture
def hanoi():
    """Runs the command line, and gives the objects that it prints."""

    def run(*words, stdin=""):
        command = [BINARIES / "hanoi", "--json", *map(str, words)]
        ran = subprocess.run(command, input=stdin.encode(), capture_output=True, env={})
        assert ran.stdout, ran.stderr
        return [json.loads(line) for line in ran.stdout.splitlines()]

    return run


@pytest.fixture
def server(tmp_path):
    """The address of a server that knows one token."""
    (tmp_path / "tokens").write_text("agent 0123456789abcdef0123\n")
    flags = ["--in-memory", "--listen", "127.0.0.1:0", "--tokens", tmp_path / "tokens"]
    with subprocess.Popen(
        [BINARIES / "hanoi-server", *flags], stdout=subprocess.PIPE, env={}
    ) as process:
        yield process.stdout.readline().split()[-1].decode()
        process.kill()
