"""Stand-ins for the Dockerfiles' base images, made of this machine's files: no registry needed.

The builder's also holds the crates' sources and the compiled dependencies, so a build in it needs
no network and compiles only Holdshort's own crates.
"""

import hashlib
import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
from pathlib import Path

from containers import compiled
from containers.engine import ROOT, call, docker
from harness.postgres import programs

SEARCH_PATH = "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


class Image:
    """Files of this machine, and where each goes in the image."""

    def __init__(self):
        self._sources = {}
        self._environment = {"PATH": SEARCH_PATH}
        self.add("/tmp")
        self.add_programs("/bin/sh", "cp", "install", "mkdir", "sleep")

    def add(self, path):
        """Adds one file, with the folders and links that lead to it."""
        here = Path("/")
        for part in Path(path).parts[1:]:
            here = here.parent if part == ".." else here / part
            self._sources[here] = here
            if here.is_symlink():
                self.add(here.parent / os.readlink(here))
                here = here.resolve()

    def add_tree(self, folder, without=()):
        self.add(folder)
        for parent, folders, files in os.walk(Path(folder).resolve()):
            folders[:] = [name for name in folders if name not in without]
            for path in (Path(parent, name) for name in folders + files):
                self._sources[path] = path
                if path.is_symlink() and path.exists():
                    self.add(path)

    def add_programs(self, *programs):
        """Adds programs or shared libraries, with the libraries that they load."""
        for program in map(str, programs):
            path = program if "/" in program else shutil.which(program, path=SEARCH_PATH)
            assert path, f"{program} is not installed"
            self.add(path)
            for library in re.findall(r"(/\S+) \(0x", call("ldd", path, check=False).stdout):
                self.add(library)

    def place(self, source, destination):
        for path in [source, *source.rglob("*")]:
            self._sources[Path(destination, path.relative_to(source))] = path

    def set(self, **variables):
        self._environment |= variables

    def load(self, name):
        """Imports it, unless the engine has it already, and returns its name."""
        files = sorted(self._sources.items())
        sizes = [(place, source.stat().st_size) for place, source in files if source.is_file()]
        digest = hashlib.sha256(repr((sizes, self._environment)).encode()).hexdigest()
        tag = f"holdshort-test-{name}:{digest[:12]}"
        known = docker("images", "--format", "{{.Repository}}:{{.Tag}}", tag.split(":")[0]).split()
        if tag in known:
            return tag
        if known:
            docker("rmi", *known, check=False)
        changes = [f"--change=ENV {key}={value}" for key, value in self._environment.items()]
        command = ["docker", "import", *changes, "-", tag]
        with (
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as engine,
            tarfile.open(fileobj=engine.stdin, mode="w|", bufsize=1 << 16) as archive,
        ):
            for place, source in files:
                archive.add(source, place, recursive=False, filter=_open_to_all)
        assert engine.returncode == 0, f"could not import {tag}"
        return tag


def _open_to_all(entry):
    """Toolchains often live in a home folder that a container's user could not enter."""
    entry.mode |= 0o555 if entry.isdir() else 0o444
    return entry


def debian():
    image = Image()
    image.add_programs("nft")
    return image.load("debian")


def python(links):
    """This interpreter, with pip and the sample's requirements. `links` is a scratch folder."""
    image = Image()
    interpreter = Path(sys.executable).resolve()
    library = Path(sysconfig.get_path("stdlib"))
    image.add_tree(library, without=("site-packages", "test", "idlelib", "tkinter", "lib2to3"))
    image.add_programs(interpreter, *library.glob("lib-dynload/*.so"))
    for name in ("pip", "PyJWT", "cryptography", "cffi", "pycparser"):
        package = importlib.metadata.distribution(name)
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            image.place(Path(package.locate_file(top)), f"/packages/{top}")
        image.add_programs(*(file.locate() for file in package.files if file.suffix == ".so"))
    (links / "python").symlink_to(interpreter)
    image.place(links / "python", "/usr/local/bin/python")
    image.set(PYTHONPATH="/packages", PIP_BREAK_SYSTEM_PACKAGES="1")
    return image.load("python")


def postgres(scratch):
    """The machine's PostgreSQL, and a user to run it."""
    image = Image()
    folder = programs()
    image.add_programs(
        folder / "initdb", folder / "postgres", *folder.parent.glob("lib/plpgsql.so")
    )
    image.add_programs(*folder.parent.glob("lib/dict_snowball.so"))
    image.add_tree(call(folder / "pg_config", "--sharedir").stdout.strip(), without=("man",))
    image.add("/usr/share/zoneinfo/UTC")
    (scratch / "passwd").write_text("postgres:x:999:999::/tmp:\n")
    image.place(scratch / "passwd", "/etc/passwd")
    image.set(PATH=f"{folder}:{SEARCH_PATH}", PGDATA="/tmp/data", TZ="UTC")
    return image.load("postgres")


def rust():
    image = Image()
    _add_toolchain(image)
    _add_dependencies(image)
    image.add("/etc/ssl/certs/ca-certificates.crt")
    image.add_tree("/usr/share/common-licenses")
    for package in ("libc6", "ca-certificates"):
        image.add(f"/usr/share/doc/{package}/copyright")
    return image.load(f"rust-{compiled.PROFILE}")


def _add_toolchain(image):
    sysroot = Path(call("rustc", "--print", "sysroot", cwd=ROOT).stdout.strip())
    libraries = Path(call("rustc", "--print", "target-libdir", cwd=ROOT).stdout.strip())
    image.add_tree(libraries.parent)
    image.add_programs(sysroot / "bin/cargo", sysroot / "bin/rustc", "cc", "ld")
    image.add_programs(*(libraries.parent / "bin").glob("rust-*"))
    image.set(PATH=f"{sysroot}/bin:{SEARCH_PATH}")

    def find(option):
        return Path(call("cc", option).stdout.strip())

    # Enough of the C toolchain to link. What the dependencies have in C is compiled already.
    support = find("-print-libgcc-file-name").parent
    for file in [*support.glob("crt*.o"), *support.glob("libgcc*")]:
        image.add(file)
    image.add_programs(find("-print-prog-name=collect2"), find("-print-file-name=liblto_plugin.so"))
    image.add_programs(find("-print-prog-name=lto-wrapper"))
    libc = find("-print-file-name=libc.a").parent
    for pattern in ("*crt*.o", "lib[cm][._-]*", "libmvec.*", "libdl.*", "librt.*", "libutil.*"):
        for file in [*libc.glob(pattern), *libc.glob("libpthread*")]:
            image.add(file)


def _add_dependencies(image):
    """Cargo trusts a compiled crate while its source's path is the same, so keep CARGO_HOME."""
    home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    image.set(CARGO_HOME=home, CARGO_NET_OFFLINE="true", CARGO_INCREMENTAL="0")
    image.add_tree(home / "registry/index")
    for place, path in compiled.artifacts().items():
        image.place(path, "/src/target" / place)
    for source in compiled.sources():
        image.add_tree(source, without=("tests", "benches", "examples"))

    # Cargo wants these archives too, though it compiles nothing from some of them.
    for package in tomllib.loads((ROOT / "Cargo.lock").read_text())["package"]:
        for archive in home.glob(f"registry/cache/*/{package['name']}-{package['version']}.crate"):
            image.add(archive)
