"""Private files stay out of git, and public ones can be read by the command's other users."""

import subprocess

import pytest

from harness import holdshort


@pytest.fixture
def staged(tmp_path):
    """What `git add -A` stages in the test's folder."""

    def git(*arguments):
        command = ["git", "-c", "core.excludesFile=/dev/null", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    def staged():
        git("init", "--quiet")
        git("add", "-A")
        return set(git("ls-files", "-z").split("\0")[:-1])

    return staged


def test_after_init_and_run_git_stages_only_what_is_public(tmp_path, staged):
    holdshort("init", cwd=tmp_path)
    holdshort("run", "--key", "input.pem", "--", "true", cwd=tmp_path)

    assert staged() == {".gitignore", "holdshort.yaml", "input.pub.pem"}


@pytest.mark.parametrize("name", ["finance", "#1 [new] *", "!not", "keys/finance"])
def test_keygen_has_git_ignore_the_private_key_and_nothing_else(tmp_path, staged, name):
    (tmp_path / "keys").mkdir()
    (tmp_path / "#1 n mine.pem").touch()

    holdshort("keygen", name, cwd=tmp_path)

    files = {file for file in staged() if not file.endswith(".gitignore")}
    assert files == {f"{name}.pub.pem", "#1 n mine.pem"}


@pytest.mark.parametrize("theirs", [b"*.log", b"*.log\n", b"\xef\xbb\xbf*.log\r\n\r\n# caf\xe9"])
def test_a_gitignore_that_is_there_keeps_its_lines(tmp_path, staged, theirs):
    (tmp_path / ".gitignore").write_bytes(theirs)
    (tmp_path / "agent.log").touch()

    holdshort("init", cwd=tmp_path)

    assert (tmp_path / ".gitignore").read_bytes().startswith(theirs)
    assert staged() == {".gitignore", "holdshort.yaml", "input.pub.pem"}


def test_a_state_folder_with_other_files_in_it_hides_only_its_secrets(tmp_path, staged):
    holdshort("init", cwd=tmp_path)
    (tmp_path / "agent.py").touch()

    holdshort("run", "--state", ".", "--", "true", cwd=tmp_path)
    once = (tmp_path / ".gitignore").read_text()
    holdshort("run", "--state", ".", "--", "true", cwd=tmp_path)

    assert (tmp_path / ".gitignore").read_text() == once
    files = staged()
    assert {"agent.py", "holdshort.yaml"} <= files
    assert not [file for file in files if file.endswith((".key", ".token")) or ".db" in file]


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "HOLDSHORT_CA_FILE"])
def test_the_ca_bundle_can_be_read_by_a_command_that_changes_its_user(tmp_path, variable):
    holdshort("init", cwd=tmp_path)
    modes = f'stat --format=%a "${variable}" "$(dirname "${variable}")"'

    done = holdshort("run", "sh", "-c", modes, cwd=tmp_path, env={"TMPDIR": "/tmp"}, umask=0o077)

    file, folder = (int(mode, 8) for mode in done.stdout.split())
    assert (file, folder & 0o001) == (0o644, 0o001)
