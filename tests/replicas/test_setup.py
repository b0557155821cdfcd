"""Joining a database: state folders, passwords, TLS, and the ledger commands."""

import json
import shutil

import pytest

from harness import background, holdshort, new_id
from harness.postgres import sql
from replicas.helpers import DENIED, RELEASED, UNAVAILABLE

PASSWORD = "correct-horse"


def test_replicas_that_start_together_on_an_empty_database_each_get_a_log(database, make_sidecar):
    replicas = [make_sidecar(None, "--database", database) for _ in range(4)]

    for starting in [background(replica.start) for replica in replicas]:
        starting.result()

    assert sql(database, "SELECT count(DISTINCT log) FROM record_groups") == "4\n"
    replicas[0].verify()


def test_a_copy_of_a_state_folder_fences_the_original(one, database, make_sidecar, origin):
    assert one.request("GET", origin.url("/first")).status == 200
    copy = make_sidecar(None, "--database", database)
    shutil.copytree(one.state, copy.state)

    copy.start()

    assert one.request("GET", origin.url("/fenced")).result == UNAVAILABLE
    one.log.wait(lambda line: "has taken over this log" in line.get("error", ""))
    assert not one.is_ready()
    assert copy.request("GET", origin.url("/second")).status == 200
    assert origin.paths == ["/first", "/second"]
    copy.verify()


def test_a_replica_with_a_new_state_folder_knows_every_deny(
    one, start_replica, origin, guardrail, run
):
    one.clear(guardrail.deny(run))
    one.kill()

    successor = start_replica()

    assert successor.request("GET", origin.url(), run=run).result == DENIED
    assert successor.request("GET", origin.url(), run=new_id()).status == 200


def test_a_state_folder_stays_with_its_store(one, sidecar, postgres, database):
    one.stop()
    sidecar.stop()

    one.flags = ["--database", postgres.new_database()]
    assert "log is not in this database" in one.refuses_to_start()
    one.flags = []
    assert "give the --database" in one.refuses_to_start()
    sidecar.flags = ["--database", database]
    assert "give it a new --state" in sidecar.refuses_to_start()

    one.flags, sidecar.flags = sidecar.flags, one.flags
    assert one.start().is_ready() and sidecar.start().is_ready()


def test_a_database_that_cannot_hold_every_record_is_refused(postgres, make_sidecar):
    url = postgres.new_database("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")

    assert "encoding is LATIN1" in make_sidecar(None, "--database", url).refuses_to_start()


def test_a_database_of_a_later_version_is_refused(one, database):
    one.stop()
    sql(database, "UPDATE holdshort_migrations SET version = 1000 WHERE version = 1")

    assert "later version" in one.refuses_to_start()


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("mysql://holdshort:{password}@127.0.0.1:{port}/a", "must be postgres://"),
        ("postgres://holdshort:{password}@127.0.0.1:port/a", "must be postgres://"),
        ("postgres://holdshort:{password}@127.0.0.1:{port}/a?sslmode=yes", "must be postgres://"),
        ("postgres://holdshort:{password}@127.0.0.1:{port}/a?sslmod=require", "unknown parameter"),
        ("postgres://holdshort:{password}@127.0.0.1:{port}/a?sslmode=require", "TLS"),
        ("postgres://holdshort:{password}@127.0.0.1:{port}/absent", "does not exist"),
    ],
)
def test_a_bad_url_is_explained_and_not_repeated(postgres, make_sidecar, url, complaint):
    url = url.format(password=PASSWORD, port=postgres.port)
    sidecar = make_sidecar(None, "--database", url, "--log-level", "trace")

    for said in sidecar.refuses_to_start(), sidecar.ledger("tail", check=False).stderr:
        assert complaint in said
        assert PASSWORD not in said


def test_an_ordinary_user_joins_over_tls_and_its_password_is_never_shown(
    own_server, make_sidecar, authority, origin, guardrail, run
):
    for name, file in zip(("server.crt", "server.key"), authority.issue("localhost"), strict=True):
        own_server.write(name, file.read_text())
    access = "host all holdshort 127.0.0.1/32 trust\nhostssl all app 127.0.0.1/32 scram-sha-256\n"
    own_server.write("pg_hba.conf", access)
    sql(own_server.start(ssl="on").url("postgres"), f"CREATE USER app PASSWORD '{PASSWORD}'")
    name = own_server.new_database("OWNER app").rpartition("/")[2]

    def replica(password=PASSWORD, host="localhost", root=f"&sslrootcert={authority.cert_file}"):
        url = f"postgres://app:{password}@{host}:{own_server.port}/{name}?sslmode=verify-full{root}"
        return make_sidecar(None, "--log-level", "trace", env={"HOLDSHORT_DATABASE": url})

    refusals = [
        (replica(password=f"not-{PASSWORD}").refuses_to_start(), "password authentication failed"),
        (replica(host="127.0.0.1").refuses_to_start(), "not valid for name"),
        (replica(root="").refuses_to_start(), "UnknownIssuer"),
    ]
    joined = replica().start()
    joined.clear(guardrail.allow(run))
    assert joined.request("POST", origin.url(), run=run, key="order-1").result == RELEASED
    export = holdshort("ledger", "export", "--state", joined.state, env=joined.env).stdout
    own_server.stop()
    joined.wait_for_log("cannot be written")
    own_server.start()

    for said, complaint in refusals:
        assert complaint in said and PASSWORD not in said
    usage = holdshort("serve", "--help", env=joined.env).stdout
    assert PASSWORD not in joined.log_text + export + usage


def test_the_ledger_commands_need_only_the_database(one, other, database, origin, guardrail, run):
    one.clear(guardrail.allow(run))
    receipts = [it.request("POST", origin.url(), run=run).receipt for it in (one, other)]
    names = [it.call("GET", "/v1/checkpoint").body.decode().split("\n")[0] for it in (one, other)]

    def ledger(*arguments, **options):
        return holdshort("ledger", *arguments, "--database", database, cwd=one.state, **options)

    def released(*arguments):
        records = map(json.loads, ledger(*arguments).stdout.splitlines())
        return [record["receipt"] for record in records if record.get("event") == "release"]

    assert released("show", "--run", run, "--json") == released("tail", "--json") == receipts
    assert released("export", "--log", names[1]) == receipts[1:]
    undecided, verified = ledger("export", check=False).stderr, ledger("verify").stdout
    assert all(name in undecided and name in verified for name in names)
    assert other.call("GET", f"/v1/receipts/{receipts[0]}").json()["receipt"] == receipts[0]

    sql(
        database, "UPDATE record_groups SET records = replace(records, 'POST', 'PUT') WHERE log = 2"
    )
    assert ledger("verify", check=False).returncode == 1
