import statistics


def report(what: str, result: str) -> None:
    print(f"{what:42} {result}", flush=True)


def spread(seconds: list[float]) -> str:
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(seconds) * 1000:5.0f} ms, p95 {p95 * 1000:5.0f} ms"
