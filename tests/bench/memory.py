"""The memory that judging a body takes, whatever its shape, under the manifest's memory limit."""

import argparse
import contextlib
import gzip
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import Guardrail, Origin, Sidecar, new_id

from .big_ledger import grow

MIB = 1 << 20
MANIFEST = Path(__file__).parents[2] / "deploy/kubernetes/agent.yaml"
# The largest legal body has 32 MiB and a million values. The usual one has a tenth of each.
LARGEST, MOST_VALUES = 32 * MIB - 4096, 999_000
# A body is kept as it came, and judging it may take six times its length more. The overhead is
# for the list of a million values, and for freed pages that the allocator has not yet given back.
MOST_TIMES_THE_SIZE, OVERHEAD_MIB = 7, 35
AT_ONCE = 12
MOST_MIB_FOR_A_PAGE = 40

POLICY = """
version: 1
guardrails:
  input: {{ keys: input.pub.pem, ask: "{service}", timeout: 60s }}
  check: {{ check: {{ url: "{service}check", send: body, allow_if: reply }}, timeout: 60s }}
rules:
  - {{ name: field, match: {{ path: /field }}, when: body.amount == 1, action: deny }}
  - {{ name: loop, match: {{ path: /loop }}, when: "body.x.map(i, i).size() > 0", action: deny }}
  - {{ name: split, match: {{ path: /split }}, when: "size(body.pad.split('')) > 0", action: deny }}
  - {{ name: method, match: {{ path: /method, method: DELETE }}, action: deny }}
  - {{ name: tool, match: {{ tool: pay }}, when: args.amount == 1, action: deny }}
  - {{ name: mcp, match: {{ host: 127.0.0.1, path: /mcp, tool: pay }}, action: allow }}
  - {{ name: ask, match: {{ host: 127.0.0.1, path: /ask }}, action: hold, require: input }}
  - {{ name: check, match: {{ host: 127.0.0.1, path: /check }}, action: hold, require: check }}
"""
JSON = {"Content-Type": "application/json"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
MULTIPART = {"Content-Type": "multipart/form-data; boundary=X"}
AUTHORIZE = '{"tool":"pay","args":%s}'
CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay","arguments":%s}}'


def objects(values: int) -> str:
    return '{"amount":1,"x":[' + ",".join(['{"a":0}'] * (values // 2)) + '],"pad":"@"}'


def keys(values: int) -> str:
    return '{"amount":1,' + "".join(f'"k{n}":0,' for n in range(values)) + '"pad":"@"}'


def fields(values: int) -> str:
    return "amount=1&" + "".join(f"x[{n}]=&" for n in range(values // 2)) + "pad=@"


def parts(values: int) -> str:
    part = '--X\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'.format
    nested = [part(f"k{n}" + "[a]" * 60, "") for n in range(values // 101)]
    return "".join([part("amount", 1), *nested, part("pad", "@"), "--X--\r\n"])


@dataclass
class Shape:
    name: str
    path: str
    headers: dict[str, str]
    # Builds the text from a number of values. Padding takes the place of its `@`.
    build: Callable[[int], str]
    code: str = "policy_denied"

    def body(self, divisor: int) -> tuple[bytes, int]:
        """Returns the body as it is sent, and its decoded length."""
        text, size = self.build(MOST_VALUES // divisor), LARGEST // divisor
        body = text.replace("@", "x" * (size - len(text))).encode()
        is_gzip = "Content-Encoding" in self.headers
        return gzip.compress(body, 1) if is_gzip else body, len(body)


SHAPES = [
    Shape("JSON, small objects", "/field", JSON, objects),
    Shape("The same, gzipped", "/field", JSON | {"Content-Encoding": "gzip"}, objects),
    Shape("The same, mapped by the rule", "/loop", JSON, objects),
    Shape("The same, as an MCP call", "/mcp", JSON, lambda values: CALL % objects(values)),
    Shape("The same, as an authorize call", "", JSON, lambda n: AUTHORIZE % objects(n)),
    Shape("The same, sent to a service", "/ask", JSON, objects, "guardrail_denied"),
    Shape("The same, sent to a check", "/check", JSON, objects, "guardrail_denied"),
    Shape("JSON, one large object", "/field", JSON, keys),
    Shape("JSON, a lone surrogate", "/field", JSON, lambda _: '{"amount":1,"pad":"\\ud83d@"}'),
    Shape("JSON, split into characters", "/split", JSON, lambda _: '{"pad":"@"}', "policy_error"),
    Shape("A form, small fields", "/field", FORM, fields),
    Shape("A form with six readings", "/field", FORM, lambda _: "amount=1&a=1&a=2;a=3&pad=+%41@"),
    Shape("A form that names many methods", "/method", FORM,
          lambda n: "".join(f"_method=M{at}&" for at in range(n)) + "pad=@", "ambiguous_request"),
    Shape("Multipart, deep names", "/field", MULTIPART, parts),
]  # fmt: skip


def memory_limit() -> int:
    """The sidecar's limit is the only one in the manifest that is given in GiB."""
    (gibibytes,) = re.findall(r"limits: \{ memory: (\d+)Gi \}", MANIFEST.read_text())
    return int(gibibytes) << 30


def mebibytes(sidecar: Sidecar, figure: str) -> float:
    status = Path(f"/proc/{sidecar.process.pid}/status").read_text()
    return int(status.split(f"{figure}:")[1].split()[0]) / 1024


@contextlib.contextmanager
def capped_sidecar() -> Iterator[Sidecar]:
    """An allocation past the limit fails, which ends the process as the kernel would."""
    with tempfile.TemporaryDirectory(dir="target") as name, contextlib.closing(Origin()) as service:
        folder = Path(name).resolve()
        guardrail = Guardrail(folder)
        service.route("/", lambda asked: asked.respond(200, guardrail.deny(asked.json()["run"])))
        service.route("/check", lambda asked: asked.respond(200, b"false"))
        sidecar = Sidecar(folder / "holdshort.yaml", folder / "state")
        sidecar.write_policy(POLICY.format(service=service.url()))
        # The limit comes before the start, or the allocator's first reservation would fill it.
        sidecar.wrapper = ["sh", "-c", f'ulimit -d {memory_limit() >> 10} && exec "$@"', "sh"]
        with contextlib.closing(sidecar.start()):
            yield sidecar


def send(sidecar: Sidecar, shape: Shape, body: bytes) -> str:
    headers = shape.headers | {"Holdshort-Run": new_id()}
    try:
        if not shape.path:
            response = sidecar.call("POST", "/v1/authorize", body, headers)
        else:
            response = sidecar.request(
                "POST", f"http://127.0.0.1:9{shape.path}", body, headers=headers
            )
    except ConnectionError:
        # A body for which there is no room is refused while it is still being sent.
        return "cut off"
    # An MCP call is refused with a tool result, which has the code further down.
    return str(response.code or re.findall(r'"code":"(\w+)"', response.body.decode())[0])


def one_at_a_time(shape: Shape) -> bool:
    row, is_met = [shape.name], True
    for divisor in (10, 1):
        body, size = shape.body(divisor)
        with capped_sidecar() as sidecar:
            idle = mebibytes(sidecar, "VmHWM")
            code = send(sidecar, shape, body)
            assert code == shape.code, f"{shape.name}: {code}"
            peak = mebibytes(sidecar, "VmHWM") - idle
        row += [f"{peak:.0f}", f"{peak * MIB / size:.1f}"]
        is_met &= peak <= OVERHEAD_MIB + MOST_TIMES_THE_SIZE * size / MIB
    print("| " + " | ".join(row) + " |", flush=True)
    return is_met


def all_at_once(shapes: list[Shape]) -> bool:
    requests = [(shape, shape.body(1)[0]) for shape in shapes] * AT_ONCE
    with capped_sidecar() as sidecar, ThreadPoolExecutor(AT_ONCE) as pool:
        codes = Counter(pool.map(lambda request: send(sidecar, *request), requests))
        peak, after = mebibytes(sidecar, "VmHWM"), mebibytes(sidecar, "VmRSS")
        is_alive = sidecar.is_ready()
    print(f"\n{len(requests)} of the largest, {AT_ONCE} at a time: {dict(codes)}")
    print(f"Peak {peak:.0f} MiB of {memory_limit() // MIB}, and {after:.0f} MiB afterwards")
    return is_alive and codes["policy_denied"] > 0


def timeline_page() -> bool:
    with capped_sidecar() as sidecar:
        sidecar.stop()
        guardrail = Guardrail(sidecar.policy_file.parent, "other")
        [run], size = grow(sidecar, guardrail, 10, runs_at_once=1, requests=47_500)
        idle = mebibytes(sidecar.start(), "VmRSS")
        token = (sidecar.state / "operator.token").read_text().strip()
        path = f"/v1/records?run={run}&timeline=true"
        page = sidecar.call("GET", path, headers={"Authorization": f"Bearer {token}"})
        peak = mebibytes(sidecar, "VmHWM") - idle
    print(f"\nA page of a timeline of {size} records: {peak:.0f} MiB")
    return bool(page.json()["next"]) and peak <= MOST_MIB_FOR_A_PAGE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="measure the shapes whose names have this text")
    options = parser.parse_args()
    print("| Body | 3.2 MiB: peak, MiB | Times its size | 32 MiB: peak, MiB | Times its size |")
    print("|---|--:|--:|--:|--:|")
    results = [one_at_a_time(shape) for shape in SHAPES if options.only in shape.name]
    burst = [shape for shape in SHAPES if re.search("gzipped|mapped|six", shape.name)]
    sys.exit(not all([*results, all_at_once(burst), timeline_page()]))


if __name__ == "__main__":
    main()
