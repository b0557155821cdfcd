"""What a request costs besides time: allocations, and bytes of ledger."""

import re

from . import load


def allocations(field):
    """Valgrind counts two processes, so that what starting and stopping allocate cancels out."""

    def count(seconds):
        log = field.folder / "valgrind.log"
        valgrind = ["valgrind", "--undef-value-errors=no", "--num-callers=1", f"--log-file={log}"]
        gate = field.holdshort("Holdshort", wrapper=valgrind)
        load.plain(field, gate, 64, seconds, load.distinct_requests(field, gate, 5000 * seconds))
        gate.sidecars[0].stop()
        # wrk does not count the requests that were in flight when it stopped.
        requests = gate.sidecars[0].export().count('"event":"outcome"')
        return requests, int(re.search(r"([\d,]+) allocs", log.read_text())[1].replace(",", ""))

    (few, before), (many, after) = count(2), count(8)
    return (after - before) / (many - few)


def ledger_bytes(field, connections, count):
    """`count` is more than a sidecar passes in two seconds."""
    gate = field.holdshort("Holdshort")
    requests = load.plain(field, gate, connections, 2, load.distinct_requests(field, gate, count))
    gate.sidecars[0].stop()
    return (gate.sidecars[0].state / "ledger.db").stat().st_size / requests.requests
