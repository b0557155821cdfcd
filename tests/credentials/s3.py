"""A real S3 server that checks signatures, and boto3 clients for it."""

import contextlib
import json
import subprocess
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from harness import TIMEOUT, ReservedPort, eventually

KEY_ID = "AKIDOFTHESIDECAR"
SECRET_KEY = "the/true+secret-that-only-the-sidecar-has"
PARTS = ("master", "volume", "filer", "s3")


class S3Server:
    """SeaweedFS on loopback, with its telemetry off. `direct` is a client that has the true key."""

    def __init__(self, folder, authority):
        key = {"accessKey": KEY_ID, "secretKey": SECRET_KEY}
        identity = {"name": "sidecar", "credentials": [key], "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        # A new server makes its first volume at once, but waits 15 s before it makes a second.
        (folder / "master.toml").write_text("[master.volume_growth]\ncopy_1 = 1\n")
        certificate, private_key = authority.issue("127.0.0.1")
        names = [f"{part}.port{kind}" for part in PARTS for kind in ("", ".grpc")]
        self._reserved = {name: ReservedPort() for name in [*names, "s3.port.https"]}
        ports = {name: port.number for name, port in self._reserved.items()}
        flags = ports | {"ip": "127.0.0.1", "dir": ".", "s3": "true", "s3.config": "s3.json"}
        flags |= {"s3.cert.file": certificate, "s3.key.file": private_key, "s3.port.iceberg": 0}
        flags |= {"master.telemetry": "false", "master.peers": "none"}
        flags |= {"master.volumeSizeLimitMB": 256, "volume.max": 32, "volume.minFreeSpace": "1MiB"}
        flags |= {"filer.localSocket": "filer.sock", "s3.localSocket": "s3.sock"}
        command = ["weed", "-logdir=.", "server", *(f"-{name}={it}" for name, it in flags.items())]
        self._log = folder / "log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        self.urls = {
            "http": f"http://127.0.0.1:{ports['s3.port']}",
            "https": f"https://127.0.0.1:{ports['s3.port.https']}",
        }
        self.direct = client("s3", self.urls["https"], authority.cert_file, (KEY_ID, SECRET_KEY))

    def wait_until_ready(self):
        def make_bucket():
            assert self._process.poll() is None, self._log.read_text()[-4000:]
            with contextlib.suppress(BotoCoreError, ClientError):
                return self.direct.create_bucket(Bucket="bucket")

        eventually(make_bucket, "the S3 server")

    def read(self, key):
        """The object's bytes, or None."""
        with contextlib.suppress(self.direct.exceptions.NoSuchKey):
            return self.direct.get_object(Bucket="bucket", Key=key)["Body"].read()

    def close(self):
        self._process.kill()
        self._process.wait(TIMEOUT)
        # No flag moves these sockets.
        for part in PARTS:
            name = f"seaweedfs-{part}-grpc-{self._reserved[f'{part}.port.grpc'].number}.sock"
            Path("/tmp", name).unlink(missing_ok=True)


def client(service, url, trusted, key=("placeholder", "placeholder"), proxy=None, **options):
    """With boto3's defaults, except that it does not retry."""
    proxies = {"http": proxy, "https": proxy} if proxy else {}
    config = Config(proxies=proxies, retries={"total_max_attempts": 1}, **options)
    return boto3.client(service, "eu-west-1", None, True, str(trusted), url, *key, config=config)
