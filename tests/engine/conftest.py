import json
import re

import pytest

from banditorium.engine.experiment import Workers
from banditorium.main import main


class CommandLine:
    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, *words):
        try:
            code = main(list(map(str, words)))
        except SystemExit as stop:
            code = stop.code
        return code, *self._capsys.readouterr()

    def output(self, *words):
        code, out, err = self.run(*words)
        assert (code, err) == (0, "")
        return out

    def json(self, *words):
        code, out, err = self.run(*words, "--json")
        assert (code, re.sub(r"\ARead as .*\n", "", err)) == (0, "")
        return json.loads(out)

    def refusal(self, *words):
        code, out, err = self.run(*words)
        assert (code, out) == (2, "")
        return err


@pytest.fixture
def cli(capsys):
    return CommandLine(capsys)


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as workers:
        yield workers


@pytest.fixture
def write(tmp_path):
    def write(content, name="lecture.toml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
