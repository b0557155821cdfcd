"""Shell completions."""

import subprocess

import pytest

from harness import holdshort


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("le", ["ledger"]),
        ("ledger ver", ["verify"]),
        ("serve --max-holds-", ["--max-holds-per-run"]),
    ],
)
def test_bash_completes_commands_and_flags(tmp_path, typed, offered):
    (tmp_path / "completions").write_text(holdshort("completions", "bash").stdout)
    script = f"""
        source completions
        COMP_WORDS=(holdshort {typed})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _holdshort holdshort "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}"
    """

    assert (
        subprocess.check_output(["bash", "-c", script], cwd=tmp_path, text=True).split() == offered
    )


@pytest.mark.parametrize(
    ("shell", "start"), [("zsh", "#compdef holdshort"), ("fish", "complete -c holdshort")]
)
def test_other_shells_get_their_own_script(shell, start):
    script = holdshort("completions", shell).stdout

    assert start in script
    assert "max-holds-per-run" in script
