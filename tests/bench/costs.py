"""What a request costs besides time: allocations, and bytes of ledger."""

import re

from . import load

# A line of mimalloc's statistics for one size of block, which ends with how many were allocated.
BIN = re.compile(r"bin \w +\d+ *:.* ([\d.]+) +([KM]?) +(?:ok|not all freed)")
UNITS = {"": 1, "K": 1e3, "M": 1e6}


def allocations(field, most_a_second):
    """The allocator counts two processes, so that what starting and stopping need cancels out."""

    def count(seconds):
        gate = field.holdshort("Holdshort", wrapper=["env", "MIMALLOC_SHOW_STATS=1"])
        requests = load.distinct_requests(field, gate, most_a_second * seconds)
        answered = load.plain(field, gate, 64, seconds, requests).requests
        gate.sidecars[0].stop()
        bins = BIN.findall(gate.sidecars[0].log_text)
        assert bins, "the allocator printed no statistics"
        return answered, sum(float(number) * UNITS[unit] for number, unit in bins)

    (few, before), (many, after) = count(1), count(4)
    return (after - before) / (many - few)


def ledger_bytes(field, connections, most_a_second):
    gate = field.holdshort("Holdshort")
    requests = load.distinct_requests(field, gate, most_a_second * 2)
    answered = load.plain(field, gate, connections, 2, requests).requests
    gate.sidecars[0].stop()
    return (gate.sidecars[0].state / "ledger.db").stat().st_size / answered
