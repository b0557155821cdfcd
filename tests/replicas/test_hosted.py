"""PostgreSQL as providers host it: their URLs, TLS as libpq has it, poolers and other tenants."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import ReservedPort, eventually, holdshort, new_id
from harness.certificates import Authority
from harness.postgres import Postgres, holding, programs, sql
from replicas.helpers import DENIED, RELEASED

PASSWORD = "correct-horse"


@pytest.fixture
def free_port():
    reserved = ReservedPort()
    yield reserved.number


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """A server with TLS for `localhost`, and a user for each kind of login."""
    server = Postgres()
    server.authority = Authority(tmp_path_factory.mktemp("ca"))
    for name, file in zip(("crt", "key"), server.authority.issue("localhost"), strict=True):
        server.write(f"server.{name}", file.read_text())
    kinds = ["host all holdshort", "hostssl all app", "hostssl all old", "hostssl all clear"]
    methods = ["trust", "scram-sha-256", "md5", "password"]
    lines = [f"{kind} 127.0.0.1/32 {method}\n" for kind, method in zip(kinds, methods, strict=True)]
    server.write("pg_hba.conf", "".join(lines) + "hostnossl all plain 127.0.0.1/32 trust\n")
    server.start(ssl="on")
    users = [f"CREATE USER {it} SUPERUSER PASSWORD '{PASSWORD}';" for it in ("app", "clear")]
    users += ["SET password_encryption = md5;", f"CREATE USER old SUPERUSER PASSWORD '{PASSWORD}';"]
    sql(server.url("postgres"), "".join(users) + "CREATE USER plain SUPERUSER")
    # With this, a command that connects succeeds.
    sql(server.url("postgres"), "CREATE TABLE logs (id bigint, key text)")
    yield server
    server.close()


def failure(url, **env):
    """Returns why a command cannot connect, or None."""
    done = holdshort("ledger", "tail", "--database", url, check=False, env=env)
    assert PASSWORD not in done.stderr
    return done.stderr if done.returncode else None


def test_tls_and_logins_succeed_exactly_where_libpqs_do(hosted, tmp_path, subtests):
    ours, other = hosted.authority.cert_file, Authority(tmp_path).cert_file
    # The server's CA is among the system's roots, where it must not count beside `sslrootcert`.
    env = {"SSL_CERT_FILE": str(ours), "HOME": str(tmp_path)}
    for login, query, complaint in [
        ("app@localhost", "sslmode=disable", "no encryption"),
        ("app@localhost", "sslmode=allow", None),
        ("plain@localhost", "sslmode=prefer", None),
        ("plain@localhost", "sslmode=require", "pg_hba.conf"),
        ("app@127.0.0.1", "sslmode=require", None),
        ("app@127.0.0.1", f"sslmode=require&sslrootcert={ours}", None),
        ("app@localhost", f"sslmode=require&sslrootcert={other}", "UnknownIssuer"),
        ("app@127.0.0.1", f"sslmode=verify-ca&sslrootcert={ours}", None),
        ("app@localhost", f"sslmode=verify-ca&sslrootcert={other}", "UnknownIssuer"),
        ("app@localhost", "sslmode=verify-ca", "sslrootcert"),
        ("app@localhost", f"sslmode=verify-full&sslrootcert={ours}", None),
        ("app@localhost", f"sslmode=verify-full&sslrootcert={other}", "UnknownIssuer"),
        ("app@127.0.0.1", f"sslmode=verify-full&sslrootcert={ours}", "not valid for name"),
        ("app@localhost", "sslmode=require&channel_binding=require", None),
        ("old@localhost", "sslmode=require", None),
        ("old@localhost", "channel_binding=require", "channel_binding"),
        ("clear@localhost", "sslmode=require", None),
        ("clear@localhost", "channel_binding=require", "channel_binding"),
        ("holdshort@localhost", "channel_binding=require", "channel_binding"),
        ("app@localhost", "target_session_attrs=read-write&connect_timeout=10", None),
        ("app@localhost", "target_session_attrs=standby", "not standby"),
        ("app@localhost", "gssencmode=require", "gssencmode"),
    ]:
        with subtests.test(f"{login} {query}"):
            user, host = login.split("@")
            url = f"postgres://{user}:{PASSWORD}@{host}:{hosted.port}/postgres?{query}"
            said = failure(url, **env)
            assert complaint in said if complaint else said is None
            psql = [programs() / "psql", "-Xc", "SELECT", url]
            libpq = subprocess.run(psql, capture_output=True, env=os.environ | env)
            assert (libpq.returncode == 0) == (said is None), libpq.stderr

    url = f"postgres://app:{PASSWORD}@localhost:{hosted.port}/postgres"
    assert failure(f"{url}?sslrootcert=system", **env) is None
    assert "UnknownIssuer" in failure(url, PGSSLROOTCERT=str(other))
    assert "will not ignore" in failure(f"{url}?sslmode=require&sslcrl=revoked.pem")


def test_a_self_signed_certificate_serves_as_root_server_and_client(own_server, tmp_path):
    """It has only a common name, as `openssl req` makes it."""
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -sha384 -nodes -newkey rsa:2048 -subj /CN=localhost"
    subprocess.run([*make.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
    own_server.write("server.crt", cert.read_text())
    own_server.write("server.key", key.read_text())
    access = (
        "local all all trust\nhostssl all all 127.0.0.1/32 scram-sha-256 clientcert=verify-ca\n"
    )
    own_server.write("pg_hba.conf", access)
    own_server.start(ssl="on", ssl_ca_file="server.crt")
    local = f"postgres://holdshort@/postgres?host={own_server.folder}&port={own_server.port}"
    sql(
        local,
        f"CREATE TABLE logs (id bigint, key text); ALTER USER holdshort PASSWORD '{PASSWORD}'",
    )
    url = f"postgres://holdshort:{PASSWORD}@localhost:{own_server.port}/postgres"
    url += f"?sslmode=verify-full&channel_binding=require&sslrootcert={cert}"

    assert failure(local) is None
    assert failure(f"{url}&sslcert={cert}&sslkey={key}") is None
    assert "client certificate" in failure(url)
    assert "not valid for name" in failure(url.replace("@localhost", "@127.0.0.1"))


def test_a_failed_connection_names_its_real_cause(hosted, free_port, make_sidecar):
    for url, cause in [
        (
            f"postgres://app:wrong@localhost:{hosted.port}/postgres",
            "password authentication failed",
        ),
        (f"postgres://app@127.0.0.1:{free_port}/postgres", "Connection refused"),
    ]:
        assert cause in failure(url)
        assert cause in make_sidecar(None, "--database", url).refuses_to_start()


def test_a_providers_url_works_as_pasted(hosted, free_port, start_sidecar, origin, guardrail, run):
    name = hosted.new_database().rpartition("/")[2]
    hosts = f"127.0.0.1:{free_port},localhost:{hosted.port}"
    query = "sslmode=require&channel_binding=require&connect_timeout=10&application_name=payments"
    url = f"postgresql://app:{PASSWORD}@{hosts}/{name}?{query}&target_session_attrs=read-write"

    sidecar = start_sidecar(None, "--database", url)

    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", origin.url(), run=run).result == RELEASED
    names = "SELECT DISTINCT application_name FROM pg_stat_activity WHERE usename = 'app'"
    assert "payments" in sql(hosted.url(name), names)


def test_a_database_is_shared_with_another_program_that_uses_sqlx(database, make_sidecar):
    theirs = "CREATE TABLE _sqlx_migrations AS SELECT 20240101 AS version"
    sql(database, f"{theirs}; CREATE TABLE charges (id int)")
    sidecar = make_sidecar(None, "--database", database)

    assert "a schema of its own" in sidecar.refuses_to_start()
    sql(database, "CREATE SCHEMA holdshort")

    assert sidecar.start().is_ready() and sidecar.restart().is_ready()
    assert sql(database, "TABLE _sqlx_migrations") == "20240101\n"


def test_an_upgrade_does_not_wait_for_a_long_reader(database, start_sidecar):
    sidecar = start_sidecar(None, "--database", database)
    sidecar.stop()
    method = """SELECT attcompression FROM pg_attribute
                WHERE attrelid = 'record_groups'::regclass AND attname = 'records'"""
    assert sql(database, method) == "l\n"
    undo = """DELETE FROM holdshort_migrations WHERE version = 6; DROP FUNCTION lock_and_read;
              ALTER TABLE record_groups ALTER COLUMN records SET COMPRESSION pglz"""
    sql(database, undo)

    # pg_dump keeps this lock until it ends.
    with holding(database, "LOCK record_groups IN ACCESS SHARE MODE"):
        assert sidecar.start().is_ready()

    assert sql(database, method) == "p\n"


@pytest.fixture
def pooled(postgres, database, free_port):
    """The database's URL through PgBouncer, which gives each transaction the next connection."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "this test needs PgBouncer; on Debian: apt install pgbouncer"
    with tempfile.TemporaryDirectory() as folder:
        # It refuses to run as root, and pytest's folders are closed to other users.
        os.chmod(folder, 0o755)
        Path(folder, "pooler.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=holdshort\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {free_port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
        )
        user = "postgres" if os.getuid() == 0 else None
        with subprocess.Popen([program, "pooler.ini"], cwd=folder, user=user) as pooler:
            try:
                eventually(lambda: is_listening(free_port))
                yield database.replace(f":{postgres.port}/", f":{free_port}/")
            finally:
                pooler.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_replicas_behind_a_transaction_pooler_commit_durably(
    database, pooled, start_replica, origin, guardrail, run, tmp_path
):
    sql(database, f"ALTER DATABASE {database.rpartition('/')[2]} SET synchronous_commit = off")
    one, other, denied = start_replica(url=pooled), start_replica(url=pooled), new_id()
    setting = "current_setting('synchronous_commit')"
    sql(database, f"ALTER TABLE record_groups ADD durability text DEFAULT {setting}")

    held = other.hold("POST", origin.url(), run=run, key="k")
    one.clear(guardrail.allow(run))
    assert held.response().result == RELEASED
    assert one.request("POST", origin.url(), run=run, key="k").decision == "replayed"
    one.clear(guardrail.deny(denied))
    assert other.request("GET", origin.url(), run=denied).result == DENIED

    # The rows from before the column was added show the server's default.
    commits = "SELECT DISTINCT first_seq > 0, durability FROM record_groups ORDER BY 1"
    assert sql(database, commits) == "f|off\nt|on\n"
    # No setting stays on a connection that another client may get.
    assert {sql(pooled, f"SELECT {setting}") for _ in range(6)} == {"off\n"}
    assert "Moved" in one.ledger("archive", tmp_path / "archive", "--before", "0s").stdout
    one.verify()
