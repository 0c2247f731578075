"""Runs checks of a client's results, each with proof that the device did the work."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

Check = Callable[[], object]

# Clients fall back to the CPU without a word, so the driver is asked to say when it draws.
os.environ["FRAGCL_ICD_LOG"] = "launches"

# `ci/clients --pocl` tests the checks themselves, on a platform that gives no such proof.
IS_ON_POCL = "FRAGCL_TEST_ON_POCL" in os.environ


@dataclass(frozen=True)
class Launching:
    """A check of several steps, of which the client may do any on the CPU. So the device must run each of these."""

    check: Check
    kernels: str

    def __call__(self) -> object:
        return self.check()


def lacking_proof(check: Check, log: list[str]) -> str | None:
    launches = [line for line in log if line.startswith("fragcl: launched")]
    if any(line.startswith("fragcl:") and line not in launches for line in log):
        return "the driver refused something"
    if all(line.endswith("(draws: 0)") for line in launches):
        return "the device drew nothing"
    wanted = set(check.kernels.split()) if isinstance(check, Launching) else set()
    missing = wanted - {line.split()[2] for line in launches}
    return f"the device did not run {', '.join(sorted(missing))}" if missing else None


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
    if not problem and not IS_ON_POCL:
        problem = lacking_proof(check, lines)
    return problem and "\n".join([problem, *dict.fromkeys(lines)])


def main(checks: Mapping[str, Check]) -> None:
    """Arguments pick checks by name. With none, all of them run."""
    names = sys.argv[1:] or list(checks)
    failures = 0
    for name in names:
        start = time.monotonic()
        problem = attempt(checks[name])
        seconds = time.monotonic() - start
        failures += problem is not None
        print(f"FAILED {name}: {problem}" if problem else f"ok {name} ({seconds:.1f} s)", flush=True)
    print(f"{len(names) - failures} of {len(names)} passed")
    sys.exit(1 if failures else 0)
