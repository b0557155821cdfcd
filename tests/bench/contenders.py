"""The origin and the proxies under test. A proxy has one core, and the rest share another."""

import contextlib
import json
import os
import socket
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from harness import Authority, Guardrail, Sidecar, clean_environment, eventually, new_id, policy

GATE_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[-2:]
PATH = "/broadcasts"
BODY = json.dumps({"external": True, "recipient_count": 200, "text": "x" * 244}).encode()
FORBIDDEN = BODY.replace(b"200", b"50000")

RULES = """
    - name: writes
      match: { host: 127.0.0.1, method: POST }
      action: hold
      require: [input]
      timeout: 10m
    - name: limit
      match: { host: 127.0.0.1, method: POST, path: /broadcasts }
      when: body.external && body.recipient_count > 1000
      action: deny
"""
OTHER_RULE = """
    - name: limit-{number}
      match: {{ host: {host}, method: POST, path: /service-{number}/* }}
      when: body.recipient_count > {number}
      action: deny
"""
REGO = """package gate
default allow := true
allow := false if {
    input.external
    input.recipient_count > 1000
}
"""
ASK_OPA = """
async function gate(r) {
    const answer = await r.subrequest("/opa", {method: "POST", body: `{"input":${r.requestText}}`});
    JSON.parse(answer.responseText).result ? r.internalRedirect("@origin") : r.return(403);
}
export default {gate};
"""
MITM_RULE = """
from mitmproxy import http

def request(flow):
    body = flow.request.json()
    if body["external"] and body["recipient_count"] > 1000:
        flow.response = http.Response.make(403)
"""
NGINX = """
{modules}
daemon off;
master_process off;
pid pid;
error_log stderr crit;
events {{ worker_connections 4096; }}
http {{
    access_log off;
    client_max_body_size 0;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    keepalive_requests 1000000000;
    proxy_http_version 1.1;
    proxy_set_header Connection "";
    {http}
}}
"""


@dataclass
class Gate:
    name: str
    ports: list[int]
    pids: list[int]
    judges: bool = False
    headers: dict[str, str] = field(default_factory=dict)
    ca_file: Path | None = None
    sidecars: list[Sidecar] = field(default_factory=list)

    def cpu_seconds(self):
        stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2] for pid in self.pids)
        ticks = sum(int(count) for stat in stats for count in stat.split()[11:13])
        return ticks / os.sysconf("SC_CLK_TCK")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def on_gate_core(*more):
    """Pins each process that is started inside the block to the proxy's core, and to `more`."""
    os.sched_setaffinity(0, {GATE_CORE, *more})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {LOAD_CORE})


def upstream(name, port):
    pool = "keepalive 128; keepalive_requests 1000000000;"
    return f"upstream {name} {{ server 127.0.0.1:{port}; {pool} }}"


class Field(contextlib.ExitStack):
    """Starts an origin and gates in front of it, and stops them all at its end."""

    def __init__(self, folder):
        super().__init__()
        os.sched_setaffinity(0, {LOAD_CORE})
        self.folder = folder
        self.guardrail = Guardrail(folder)
        self.authority = Authority(folder)
        self.origin, self.tls_origin = free_port(), free_port()

    def start_origin(self):
        certificate, key = self.authority.issue("127.0.0.1")
        http = f"""server {{
            listen 127.0.0.1:{self.origin};
            listen 127.0.0.1:{self.tls_origin} ssl;
            ssl_certificate {certificate}; ssl_certificate_key {key};
            location / {{ return 200 '{{"ok":true}}'; }}
        }}"""
        self._nginx(self.origin, http)

    def _start(self, port, *command):
        process = subprocess.Popen(command, env=clean_environment(), stdout=subprocess.DEVNULL)
        self.callback(process.wait)
        self.callback(process.kill)
        eventually(lambda: is_listening(port), f"{command[0]} to listen")
        return process.pid

    def _write(self, name, text):
        path = self.folder / name
        path.write_text(text)
        return path

    def _nginx(self, port, http, modules=""):
        folder = self.folder / f"nginx-{port}"
        folder.mkdir()
        config = self._write(f"nginx-{port}.conf", NGINX.format(modules=modules, http=http))
        return self._start(port, "nginx", "-e", "stderr", "-p", folder, "-c", config)

    def _nginx_gate(self, name, locations, http="", modules=""):
        port = free_port()
        http += upstream("origin", self.origin)
        http += f"server {{ listen 127.0.0.1:{port}; {locations} }}"
        with on_gate_core():
            return Gate(name, [port], [self._nginx(port, http, modules)])

    def nginx(self):
        return self._nginx_gate("nginx", "location / { proxy_pass http://origin; }")

    def nginx_auth_request(self):
        locations = """
            location / { auth_request /yes; proxy_pass http://origin; }
            location = /yes {
                internal; proxy_pass http://origin; proxy_pass_request_body off;
                proxy_set_header Content-Length ""; proxy_set_header Connection "";
                proxy_method HEAD;
            }"""
        return self._nginx_gate("nginx + auth_request", locations)

    def nginx_opa(self):
        port = free_port()
        flags = ["--skip-version-check", "--log-level=error", f"--addr=127.0.0.1:{port}"]
        with on_gate_core():
            opa = self._start(port, "opa", "run", "--server", *flags, self._write("g.rego", REGO))
        locations = """
            location / { js_content ask.gate; }
            location = /opa { internal; proxy_pass http://opa/v1/data/gate/allow; }
            location @origin { proxy_pass http://origin; }"""
        http = f"js_import ask from {self._write('ask.js', ASK_OPA)}; {upstream('opa', port)}"
        module = "load_module /usr/lib/nginx/modules/ngx_http_js_module.so;"
        gate = self._nginx_gate("nginx + OPA", locations, http, module)
        return Gate(gate.name, gate.ports, [*gate.pids, opa], judges=True)

    def mitmproxy(self):
        port = free_port()
        flags = ["--quiet", "--listen-host=127.0.0.1", f"--listen-port={port}"]
        flags += ["--scripts", self._write("rule.py", MITM_RULE), f"--set=confdir={self.folder}"]
        flags += [f"--set=ssl_verify_upstream_trusted_ca={self.authority.cert_file}"]
        with on_gate_core():
            pid = self._start(port, "mitmdump", *flags)
        ca_file = self.folder / "mitmproxy-ca-cert.pem"
        return Gate("mitmproxy", [port], [pid], judges=True, ca_file=ca_file)

    def sidecar(self, *flags, rules=10, wrapper=(), cores=()):
        """Half of the other rules are for the same host, and half for hosts of their own."""
        hosts = ((n, "127.0.0.1" if n % 2 else f"api-{n}.example.com") for n in range(rules - 2))
        others = [OTHER_RULE.format(number=number, host=host) for number, host in hosts]
        name = new_id()
        flags = [*flags, "--log-level=info", "--upstream-ca", self.authority.cert_file]
        sidecar = Sidecar(self.folder / f"{name}.yaml", self.folder / name, flags)
        sidecar.write_policy(policy(RULES, *others))
        sidecar.wrapper = list(wrapper)
        self.callback(sidecar.close)
        with on_gate_core(*cores):
            return sidecar.start()

    def holdshort(self, name, *flags, replicas=1, **options):
        """Starts Holdshort, with one run that is cleared for a day."""
        sidecars = [self.sidecar(*flags, **options) for _ in range(replicas)]
        run = new_id()
        expires = self.guardrail.claims("allow")["iat"] + 86400
        sidecars[0].clear(self.guardrail.allow(run, exp=expires))
        ports, pids = [it.proxy[1] for it in sidecars], [it.process.pid for it in sidecars]
        return Gate(name, ports, pids, True, {"Holdshort-Run": run}, sidecars[0].ca_file, sidecars)
