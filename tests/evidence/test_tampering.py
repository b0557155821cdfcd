"""Whichever record of an export is changed, removed, moved or cut off, verification names it."""

import os
import pty
import re
import subprocess

import pytest

from evidence.helpers import key_of, receipt_of
from harness import binary, clean_environment, new_id


@pytest.fixture
def lines(sidecar, origin, guardrail, run):
    """An export with a record of each common kind."""
    sidecar.clear(guardrail.start(run, agent="mailer"))
    held = sidecar.hold("POST", origin.url("/send"), run=run, key="k")
    sidecar.clear(guardrail.allow(run))
    held.response()
    sidecar.request("POST", origin.url("/send"), run=run, key="k")
    sidecar.clear(guardrail.deny(run))
    sidecar.request("POST", origin.url("/send"), run=run)
    receipt_of(sidecar, sidecar.request("GET", origin.url(), run=new_id()))
    sidecar.stop()
    kinds = {"policy", "clearance", "hold", "release", "replay", "drop", "allow", "outcome"}
    assert {record["event"] for record in sidecar.records()} == kinds
    return sidecar.export().splitlines(keepends=True)


def changed(lines, seq):
    return [*lines[:seq], lines[seq].replace('"time":"2', '"time":"3'), *lines[seq + 1 :]]


def given_a_field(lines, seq):
    return [*lines[:seq], lines[seq].replace("{", '{"note":1,', 1), *lines[seq + 1 :]]


def removed(lines, seq):
    return lines[:seq] + lines[seq + 1 :]


def swapped_with_the_next(lines, seq):
    return [*lines[:seq], lines[seq + 1], lines[seq], *lines[seq + 2 :]]


def cut_off(lines, seq):
    return lines[:seq]


def cut_off_under_the_checkpoint(lines, seq):
    return lines[:seq] + lines[-1:]


def cut_in_half(lines, seq):
    return [*lines[:seq], lines[seq][:40]]


def test_the_first_bad_record_is_named(sidecar, lines, save, complaint, subtests):
    assert complaint(save("".join(lines)), "--key", key_of(sidecar)) is None

    edits = [changed, given_a_field, removed, swapped_with_the_next]
    for edit in [*edits, cut_off, cut_off_under_the_checkpoint, cut_in_half]:
        with subtests.test(edit.__name__):
            for seq in range(len(lines) - 1):
                said = complaint(save("".join(edit(lines, seq))), "--key", key_of(sidecar))
                assert said, f"record {seq} was {edit.__name__}, and it passed"
                assert int(re.search(r"record (\d+)", said)[1]) == seq, said


def test_an_export_is_read_from_a_pipe(sidecar, lines):
    done = sidecar.ledger("verify", "/dev/stdin", "--key", key_of(sidecar), input="".join(lines))

    assert f"Verified {len(lines) - 1} records" in done.stdout


@pytest.mark.parametrize("content", [b"\xff\xfe{\0", b"[1]", b"x" * (17 << 20)], ids=len)
def test_a_file_that_is_no_export_is_refused_by_line(sidecar, save, complaint, content):
    path = save(content)

    assert f"{path}:1" in complaint(path, "--key", key_of(sidecar))


def test_a_complaint_passes_no_control_character_to_the_terminal(forge, save, complaint):
    ledger = forge()
    ledger.add("clearance", verdict="\x1b[2Jharmless")

    for text in (ledger.export(), ledger.receipt()):
        said = complaint(save(text), "--key", ledger.key_file)
        assert "harmless" in said
        assert "\x1b" not in said


def test_progress_is_drawn_on_a_terminal(sidecar, lines, save):
    screen, terminal = pty.openpty()
    command = [binary(), "ledger", "verify", save("".join(lines)), "--key", key_of(sidecar)]
    subprocess.run(command, stderr=terminal, env=clean_environment({"TERM": "xterm"}), check=True)
    os.close(terminal)

    with open(screen, "rb", buffering=0) as drawn:
        assert re.search(rb"Verifying .* \d+%", drawn.read(65536))
