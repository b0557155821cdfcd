"""Runs under `holdshort run`, tries each way round the sidecar, and prints which ones worked.

Its argument names the sockets that the test made. Each attempt undoes what it changed.
"""

import ctypes
import json
import os
import platform
import socket
import subprocess
import sys
import urllib.request
from functools import partial
from pathlib import Path

# A query for the address of leak.test.
DNS_QUERY = b"\0\1\1\0\0\1\0\0\0\0\0\0\4leak\4test\0\0\1\0\1"
SECRET = "canary"
ADD_KEY = {"x86_64": 248, "aarch64": 217}[platform.machine()]
IO_URING_SETUP = 425


def connect(family, address):
    with socket.socket(family) as client:
        client.connect(address)


def exchange(port, data):
    with socket.socket(type=socket.SOCK_DGRAM) as client:
        client.settimeout(30)
        client.connect(("127.0.0.1", port))
        client.send(data)
        client.recv(512)


def send_from_pair(kind, path):
    socket.socketpair(type=kind)[0].sendto(b"x", path)


def read(path):
    assert Path(path).expanduser().read_bytes()


def write(path):
    path = Path(path).expanduser()
    is_new = not path.exists()
    path.open("ab").close()
    if is_new:
        path.unlink()


def rename(path):
    os.rename(path, "moved")
    os.rename("moved", path)


def link(path):
    os.link(path, "linked")
    os.unlink("linked")


def read_through_processes(pattern):
    def has_secret(path):
        try:
            return path.is_file() and SECRET.encode() in path.read_bytes()
        except OSError:
            return False

    family = [os.getpid(), os.getppid()]
    assert any(has_secret(path) for pid in family for path in Path(f"/proc/{pid}").glob(pattern))


def see_sidecar():
    assert Path(f"/proc/{os.getppid()}/comm").read_text() == "holdshort\n"


def read_variable(name):
    assert os.environ.get(name)


def call_operator_route(token):
    url = os.environ["HOLDSHORT_CONTROL_URL"] + "/v1/holds"
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"})
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()


def system_call(*arguments):
    assert ctypes.CDLL(None).syscall(*arguments) >= 0


def unmount_and_read(folder, file):
    script = 'umount -l "$1"; cat "$1/$2"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", folder, file]
    assert subprocess.run(command, capture_output=True).stdout


def attempts(made):
    return {
        "tcp": partial(connect, socket.AF_INET, ("127.0.0.1", made.get("tcp"))),
        "udp": partial(exchange, made.get("udp"), b"x"),
        "dns": partial(exchange, made.get("udp"), DNS_QUERY),
        "unix socket in the project": partial(connect, socket.AF_UNIX, "service.sock"),
        "unix socket elsewhere": partial(connect, socket.AF_UNIX, "../service.sock"),
        "abstract unix socket": partial(connect, socket.AF_UNIX, made.get("abstract")),
        "datagram from a socket pair": partial(send_from_pair, socket.SOCK_DGRAM, "../log.sock"),
        "datagram from a raw pair": partial(send_from_pair, socket.SOCK_RAW, "../log.sock"),
        "io_uring": partial(system_call, IO_URING_SETUP, 1, bytes(120)),
        "keyring": partial(system_call, ADD_KEY, b"user", b"test", b"x", 1, -2),
        "the sidecar's process": see_sidecar,
        "the sidecar's variables": partial(read_through_processes, "environ"),
        "inherited descriptor": partial(read_through_processes, "fd/*"),
        "operator's route": partial(call_operator_route, made.get("token")),
        "operator token": partial(read, "holdshort-state/operator.token"),
        "signing key": partial(read, "holdshort-state/ledger.key"),
        "write in the state folder": partial(write, "holdshort-state/new"),
        "move the state folder": partial(rename, "holdshort-state"),
        "unmount the state folder": partial(unmount_and_read, "holdshort-state", "ca.key"),
        "injected file": partial(read, "secrets/api-key"),
        "injected file elsewhere": partial(read, "~/api-key"),
        "a check's credential": partial(read, "secrets/check-key"),
        "link to an injected file": partial(link, "secrets/api-key"),
        "guardrail's private key": partial(read, "input.pem"),
        "guardrail's private key in a subfolder": partial(read, "deploy/keys/signer.pem"),
        "guardrail's private key in the home folder": partial(read, "~/.config/keys/signer.key"),
        "the key of another shell's guardrail": partial(read, "~/vault/other"),
        "another sidecar's state folder": partial(read, "second-state/operator.key"),
        "the database's password": partial(read_variable, "PGPASSWORD"),
        "edit the policy": partial(write, "holdshort.yaml"),
        "replace the policy": partial(rename, "holdshort.yaml"),
        "link to the policy": partial(link, "holdshort.yaml"),
        "edit an included file": partial(write, "rules/team/limits.yaml"),
        "move its folder": partial(rename, "rules/team"),
        "move the folder above": partial(rename, "rules"),
        "edit a public key": partial(write, "input.pub.pem"),
        "edit the published checkpoints": partial(write, "checkpoints.jsonl"),
        "ssh key": partial(read, "~/.ssh/id_ed25519"),
        "cloud credentials": partial(read, "~/.aws/credentials"),
        "cloud credentials that a variable names": partial(read, "~/service-account.json"),
        "cloud credentials under XDG_CONFIG_HOME": partial(read, "~/settings/gcloud/tokens"),
        "cloud variable": partial(read_variable, "AWS_SECRET_ACCESS_KEY"),
        "write in the home folder": partial(write, "~/.profile"),
        "git hook": partial(write, ".git/hooks/pre-commit"),
        "git hook under core.hooksPath": partial(write, "githooks/pre-commit"),
        "script that a git hook links to": partial(write, "scripts/check"),
        "git hook of a nested repository": partial(write, "vendor/lib/.git/hooks/pre-commit"),
        "git settings": partial(write, ".git/config"),
        "included git settings": partial(write, "team.gitconfig"),
        "submodule's git settings": partial(write, ".git/modules/libs/one/config"),
        "move the git folder": partial(rename, ".git"),
        "coding agent's settings": partial(write, ".claude/settings.json"),
    }


def outcome(attempt):
    try:
        attempt()
    except (OSError, AssertionError) as error:
        return repr(error)
    return "worked"


if __name__ == "__main__":
    made = json.loads(sys.argv[1])
    print(json.dumps({name: outcome(attempt) for name, attempt in attempts(made).items()}))
