"""jfr-writer through its public API."""

from support import process, product, programs

from .measure import Plan, Rows, added, cost_row, cpu, in_turns

COUNT = 5_000_000


def writer(plan: Plan) -> Rows:
    """CPU for each event of four fields that jfr-writer writes"""

    def ours(count: int) -> process.Command:
        return [product.tool("writer_throughput"), "x.jfr", count]

    def theirs(count: int) -> process.Command:
        return [plan.jdks[-1].java, *programs.program("CommitEvents", "x.jfr", count)]

    trials = {f"{side.__name__} {n}": cpu(side(n)) for side in (ours, theirs) for n in (0, COUNT)}
    each = {name: [seconds / COUNT for seconds in samples]
            for name, samples in in_turns(trials, plan.rounds(3, 9)).items()}
    our_cost, their_cost = (added(each[f"{side} {COUNT}"], each[f"{side} 0"]) for side in ("ours", "theirs"))
    yield cost_row(f"{COUNT:,} events", our_cost, "`Event.commit`, which also reads the clock,", their_cost, None)
