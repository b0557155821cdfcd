"""Runs the black-box tests of release 0.1.0 against today's binary and Python package.

The tests, their harness and their data come from the release's commit. `tests/run pinned` builds
the binary, installs what the tests need, and then runs this.
"""

import argparse
import ast
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

COMMIT = "4f460296933e190feedd968ac6738f1c2839fc89"
ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "pinned"
RELEASE = BUILD / "0.1.0"

# These test the release's own pages, source or packaging, and not the product from outside.
NOT_BLACK_BOX = (
    "tests/containers/",
    "tests/manual/",
    "tests/authoring/test_manual.py",
    "tests/outside/test_openapi.py",
    "tests/traffic/test_manual.py",
)
# Some tests take these parts of the product from their own tree, so today's take their place.
TODAYS = (
    "clients/python/src",
    "clients/python/pyproject.toml",
    "deploy/policies/policy.schema.json",
)
# These were renamed after the release, with no change to what any test means.
RENAMED = {"PATIENCE": "TIMEOUT", '"replication.': '"experiments.'}


def extract_release():
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode != 0:
        sys.exit(
            f"The pinned tests come from release 0.1.0, and git cannot read its commit, {COMMIT}. "
            "In a shallow clone, run `git fetch --unshallow`. A copy without git's history can "
            f"run the other suites by name.\n{archive.stderr.decode()}"
        )
    shutil.rmtree(RELEASE, ignore_errors=True)
    RELEASE.mkdir(parents=True)
    subprocess.run(["tar", "-x"], cwd=RELEASE, input=archive.stdout, check=True)
    shutil.rmtree(RELEASE / "clients/python/src")
    for name in TODAYS:
        (RELEASE / name).unlink(missing_ok=True)
        (RELEASE / name).symlink_to(ROOT / name)
    shutil.copy(ROOT / "tests/harness/ports.py", RELEASE / "tests/harness")
    # Inside another repository, `git apply` would take the paths to start at that one's root.
    env = os.environ | {"GIT_CEILING_DIRECTORIES": str(BUILD.resolve())}
    patch = Path(__file__).resolve().with_name("races.patch")
    subprocess.run(["git", "apply", patch], cwd=RELEASE, env=env, check=True)


def read_tests(file):
    """Returns a file's tests by name, and the other code of that file and of its conftest.py.

    Layout, comments and imports are left out.
    """
    tests, support = {}, set()
    for path in filter(Path.exists, [file, file.with_name("conftest.py")]):
        text = path.read_text()
        for old, new in RENAMED.items():
            text = text.replace(old, new)
        for node in ast.parse(text).body:
            if getattr(node, "name", "").startswith("test_"):
                tests[node.name] = ast.dump(node)
            elif not isinstance(node, ast.Import | ast.ImportFrom | ast.Expr):
                support.add(ast.dump(node))
    return tests, support


def released_tests(covered):
    """Yields each test's id, and whether one of the `covered` folders has it unchanged."""
    current = [read_tests(file) for folder in covered for file in folder.rglob("test_*.py")]
    for file in sorted(RELEASE.rglob("test_*.py")):
        path = file.relative_to(RELEASE).as_posix()
        if path.startswith(NOT_BLACK_BOX):
            continue
        tests, support = read_tests(file)
        # A file that reaches outside its folder reads the release's examples, and not today's.
        reads_its_tree = ".parents[" in file.read_text()
        twins = [its_tests for its_tests, its_support in current if its_support >= support]
        for name, code in tests.items():
            is_unchanged = any(twin.get(name) == code for twin in twins)
            yield f"{path}::{name}", is_unchanged and not reads_its_tree


def pytest(*arguments, **options):
    # The environments of other SDK versions belong to the tree from which they were installed.
    env = os.environ | {"HOLDSHORT_TEST_TOOLS": str(BUILD / "tools")}
    command = [sys.executable, "-m", "pytest", "-c", "pytest.ini", *arguments]
    return subprocess.run(command, cwd=RELEASE, env=env, **options)


def excused_tests():
    excused = tomllib.loads(Path(__file__).with_name("excused.toml").read_text())
    for test, reason in excused.items():
        if "::" not in test or not reason.strip():
            sys.exit(f"excused.toml must name one test and give a reason, and does not for {test}.")
    if excused:
        found = pytest("--collect-only", "--quiet", *excused, capture_output=True, text=True)
        if found.returncode != 0:
            sys.exit(f"An entry of excused.toml matches no test.\n{found.stdout}{found.stderr}")
    return list(excused)


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to pytest.")
    parser.add_argument(
        "--only", nargs="+", default=[""], metavar="PREFIX", help="such as tests/core/test_deny.py"
    )
    parser.add_argument(
        "--covered",
        nargs="*",
        default=[],
        type=Path,
        metavar="FOLDER",
        help="today's suites that run as well; a test that they have unchanged is left out",
    )
    options, for_pytest = parser.parse_known_args()

    extract_release()
    excused = excused_tests()
    tests = {
        test: is_covered
        for test, is_covered in released_tests(options.covered)
        if test.startswith(tuple(options.only)) and test not in excused
    }
    chosen = [test for test, is_covered in tests.items() if not is_covered]
    print(f"Of {len(tests)} tests, today's suites run {len(tests) - len(chosen)} unchanged.")
    if not chosen:
        sys.exit("No test of the release is left to run.")
    (BUILD / "chosen").write_text("\n".join(chosen))
    cases = [f"--deselect={test}" for test in excused if test.endswith("]")]
    sys.stdout.flush()
    sys.exit(pytest(f"@{BUILD / 'chosen'}", *cases, *for_pytest).returncode)


if __name__ == "__main__":
    main()
