"""What a confined command may do with files, and the set-ups in which nothing is started."""

import os
import signal

import pytest

from harness import holdshort


@pytest.fixture(autouse=True)
def policy_file(account):
    return account.write_policy()


def test_the_command_writes_in_the_project_in_writable_and_in_a_tmp_of_its_own(account):
    cache = account.write("~/cache/keep", "").parent
    name = f"/tmp/{account.root.name}"
    script = f"echo 1 >made; echo 2 >{cache}/made; echo 3 >{name}; cat {name}; id -u"
    done = account.run("sh", "-ec", script, flags=["--sandbox", "--writable", cache])
    assert done.stdout == "3\n" + account.call("id", "-u").stdout
    assert (account.project / "made").read_text() + (cache / "made").read_text() == "1\n2\n"
    assert not os.path.exists(name)


def test_git_commits_as_usual(account):
    account.call("git", "init", "-q")
    account.run("sh", "-ec", "git checkout -qb work; echo 1 >new; git add new; git commit -qm one")
    assert account.call("git", "log", "--format=%s", "work").stdout == "one\n"


def test_a_linked_work_tree_commits_with_writable_and_its_hooks_stay_read_only(account):
    setup = "git init -q ../main; cd ../main; git commit -q --allow-empty -m one"
    account.call("sh", "-ec", f"{setup}; git worktree add -q ../linked")
    flags = ["--sandbox", "--policy", "../project/holdshort.yaml", "--writable", "../main/.git"]
    script = "git commit -q --allow-empty -m two; echo $?; touch ../main/.git/hooks/new; echo $?"
    assert (
        account.run("sh", "-c", script, flags=flags, cwd=account.home / "linked").stdout == "0\n1\n"
    )


def test_hide_covers_files_and_folders_but_not_the_project_inside_one(account):
    account.write("~/notes", "notes ")
    account.write(".env", "env ")
    account.write("open", "open")
    command = ["sh", "-c", "cat ../notes .env open; true"]
    assert account.run(*command).stdout == "notes env open"
    flags = ["--sandbox", "--hide", account.home, "--hide", ".env"]
    assert account.run(*command, flags=flags).stdout == "open"


def test_writable_uncovers_a_folder_that_is_hidden_by_default(account):
    file = account.write("~/.aws/config", "region")
    assert account.run("cat", file, check=False).stdout == ""
    assert (
        account.run("cat", file, flags=["--sandbox", "--writable", file.parent]).stdout == "region"
    )


def test_only_the_key_that_is_named_can_be_read(account):
    account.call("holdshort", "keygen", "other")
    script = 'cat "$HOLDSHORT_KEY_FILE" other.pem; true'
    done = account.run("sh", "-c", script, flags=["--sandbox", "--key", "input.pem"])
    assert done.stdout == account.guardrail.key_file.read_text()


def test_a_key_that_the_policy_does_not_trust_stays_readable_in_a_subfolder(account):
    account.write("fixtures/keep", "")
    account.call("holdshort", "keygen", "fixtures/sample")
    assert "PRIVATE KEY" in account.run("cat", "fixtures/sample.pem").stdout


def test_a_file_can_be_moved_and_linked_between_folders(account):
    script = "mkdir one two; echo 1 >one/file; ln one/file two/link; mv one two/; cat two/link"
    assert account.run("sh", "-ec", script).stdout == "1\n"


def test_a_file_that_would_send_git_to_other_hooks_is_moved_away(account):
    account.call("git", "init", "-q")
    script = "cp -r .git other; echo ../other >.git/commondir"
    to_the_end = f"{script}; while :; do echo ../other >.git/commondir; done &"
    common = ["git", "rev-parse", "--git-common-dir"]
    assert "commondir appeared" in account.run("sh", "-c", to_the_end).stderr
    assert account.call(*common).stdout == ".git\n"
    account.run("sh", "-c", script, flags=[])
    assert "other" in account.call(*common).stdout


def test_the_command_is_stopped_when_the_policy_is_replaced_from_outside(account, policy_file):
    sidecar = account.start("sh", "-c", "echo ready; read line")
    assert sidecar.read_line() == "ready"
    sidecar.write_policy(policy_file.read_text())
    assert sidecar.wait() == 1
    assert "holdshort.yaml was replaced" in sidecar.messages


def test_git_settings_that_are_replaced_from_outside_bring_one_warning(account):
    account.call("git", "init", "-q")
    sidecar = account.start("sh", "-c", "echo ready; cat; echo done")
    assert sidecar.read_line() == "ready"
    account.call("git", "config", "user.name", "Other")
    sidecar.wait_for_log(".git/config was replaced")
    assert sidecar.finish() == "done\n"
    assert len(sidecar.logged("was replaced")) == 1


def test_the_policy_is_read_once(account, policy_file, origin):
    script = f"trap '' HUP; echo ready; read line; curl -s {origin.url()}"
    sandboxed = account.start("sh", "-c", script)
    plain = account.start("sh", "-c", script, flags=[], state="other")
    assert sandboxed.read_line() == plain.read_line() == "ready"
    policy_file.write_text("version: 1\nrules: []\n")
    sandboxed.signal(signal.SIGHUP)
    plain.wait_for_log("policy reloaded")
    assert "policy_denied" in plain.finish()
    assert sandboxed.finish() == '{"ok": true}'


def refusal(account, *flags, **options):
    marker = account.project / "started"
    done = account.run(
        "/usr/bin/touch", marker, flags=["--sandbox", *flags], check=False, **options
    )
    assert done.returncode == 1 and not marker.exists()
    return done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--hide", "missing"], "cannot use --hide missing"),
        (["--writable", "missing"], "cannot use --writable missing"),
        (["--writable", "/"], "if / is writable"),
        (["--state", "."], "would write in the state folder"),
    ],
)
def test_flags_that_cannot_be_kept_start_nothing(account, flags, cause):
    assert cause in refusal(account, *flags)


def test_a_policy_behind_a_link_that_the_command_could_replace_starts_nothing(account):
    (account.project / "link.yaml").symlink_to("holdshort.yaml")
    assert "could replace the symbolic link" in refusal(account, "--policy", "link.yaml")


def test_a_link_that_an_earlier_command_left_uncovers_nothing(account):
    account.run("sh", "-c", "ln -s /tmp .mcp.json; ln -s .. cache")
    assert account.run("ls", "/tmp").stdout == ""
    assert "could replace the symbolic link" in refusal(account, "--writable", "cache")


def test_the_whole_home_folder_is_writable_only_on_request(account, policy_file):
    assert "all of your home folder" in refusal(account, "--policy", policy_file, cwd=account.home)
    account.run(
        "true", flags=["--sandbox", "--policy", policy_file, "--writable", "."], cwd=account.home
    )


def test_a_bubblewrap_that_the_command_could_have_left_is_not_used(account):
    account.write("tools/bwrap", "#!/bin/sh\n/usr/bin/touch started\n").chmod(0o755)
    assert "needs bubblewrap" in refusal(account, env={"PATH": str(account.project / "tools")})


def test_where_the_kernel_refuses_it_says_why_and_starts_nothing(account):
    # The limit is that of a namespace made for this test.
    script = 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"'
    command = [account.holdshort, "run", "--sandbox", "touch", "started"]
    done = account.call(
        "unshare", "--map-root-user", "sh", "-c", script, "sh", *command, check=False
    )
    assert done.returncode == 1 and not (account.project / "started").exists()
    assert "bwrap: " in done.stderr and "user.max_user_namespaces above 0" in done.stderr


@pytest.mark.parametrize("flag", ["--writable", "--hide", "--agent"])
def test_a_flag_of_the_sandbox_is_never_silently_ignored(flag):
    assert "--sandbox" in holdshort("run", flag, "x", "true", check=False).stderr
