"""An unprivileged user with a home folder and a project, both made for one test."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import TIMEOUT, Guardrail, binary, policy
from sandbox import without_landlock
from traffic.wrapped import Wrapped

NOBODY = 65534
IS_ROOT = os.geteuid() == 0
AS_USER = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if IS_ROOT else {}
PYTHON = "/usr/bin/python3"


def tools():
    return Path(os.environ["HOLDSHORT_TEST_TOOLS"])


class Account:
    def __init__(self):
        # Not under /tmp, where the sandbox would hide everything whatever the test asks for.
        self.root = Path(
            tempfile.mkdtemp(prefix="holdshort-", dir="/home" if IS_ROOT else Path.home())
        )
        self.root.chmod(0o755)
        self.home, self.bin = self.root / "home", self.root / "bin"
        self.project = self.home / "project"
        self.project.mkdir(parents=True)
        self.bin.mkdir()
        self.holdshort = self.install(binary(), "holdshort")
        self.env = {"HOME": str(self.home), "PATH": f"{self.bin}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
        self._sidecars = []

    def install(self, program, name):
        """The user may be unable to enter the folder where the program is."""
        try:
            os.link(Path(program).resolve(), self.bin / name)
        except OSError:
            shutil.copy(program, self.bin / name)
        return self.bin / name

    def write(self, name, text):
        path = self.home / name[2:] if name.startswith("~/") else self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def write_policy(self, *rules, **top_level):
        self.guardrail = Guardrail(self.project)
        return self.write("holdshort.yaml", policy(*rules, **top_level))

    def trust(self, authority):
        return ["--upstream-ca", self.write("~/origin-ca.pem", authority.cert_file.read_text())]

    def options(self, **options):
        """What `Popen` needs to start a program as this user, who then owns all the files."""
        if IS_ROOT:
            subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", self.home], check=True)
        return {"env": self.env, "cwd": self.project, **AS_USER, **options}

    def call(self, *command, check=True, **options):
        options = self.options(**({"input": ""} | options))
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, timeout=TIMEOUT, **options
        )
        assert not check or done.returncode == 0, done
        return done

    def run(self, *command, flags=("--sandbox",), landlock=True, **options):
        """Runs a command under `holdshort run`, to its end."""
        wrapper = [] if landlock else [PYTHON, "-c", Path(without_landlock.__file__).read_text()]
        return self.call(*wrapper, self.holdshort, "run", *flags, "--", *command, **options)

    def sidecar(self, flags=(), state="holdshort-state"):
        """The sidecar of `run`, whose ledger can be read before or after it has started."""
        sidecar = Wrapped(self.project / "holdshort.yaml", self.project / state, flags)
        self._sidecars.append(sidecar)
        return sidecar

    def start(self, *command, flags=("--sandbox",), state="holdshort-state"):
        return self.sidecar(flags, state).start(*command, program=self.holdshort, **self.options())

    def close(self):
        for sidecar in self._sidecars:
            sidecar.close()
        shutil.rmtree(self.root)
