"""Runs checks of a client's results, each with proof that the device did the work."""

import os
import sys
import tempfile
from collections.abc import Callable, Mapping

Check = Callable[[], object]

# Clients fall back to the CPU without a word, so the driver is asked to say when it draws.
os.environ["FRAGCL_ICD_LOG"] = "launches"


def attempt(check: Check) -> str | None:
    """Returns what is wrong, if anything is."""
    with tempfile.TemporaryFile("w+") as log:
        original = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            check()
            problem = None
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        finally:
            os.dup2(original, 2)
            os.close(original)
        log.seek(0)
        lines = log.read().splitlines()
    launches = [line for line in lines if line.startswith("fragcl: launched")]
    if not problem and any(line.startswith("fragcl:") and line not in launches for line in lines):
        problem = "the driver refused something"
    if not problem and all(line.endswith("(draws: 0)") for line in launches):
        problem = "the device drew nothing"
    return problem and "\n".join([problem, *lines])


def main(checks: Mapping[str, Check]) -> None:
    """Arguments pick checks by name. With none, all of them run."""
    names = sys.argv[1:] or list(checks)
    failures = 0
    for name in names:
        problem = attempt(checks[name])
        failures += problem is not None
        print(f"FAILED {name}: {problem}" if problem else f"ok {name}", flush=True)
    print(f"{len(names) - failures} of {len(names)} passed")
    sys.exit(1 if failures else 0)
