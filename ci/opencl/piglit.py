"""Runs piglit's OpenCL tests on the platform that the loader finds, and counts what became of each.

It fails if a test crashes or gives a wrong value, unless piglit-known.txt gives the reason. Only what needs
`double` is out of scope.
"""

import argparse
import os
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

PIGLIT = next(Path("/usr/lib").glob("*/piglit"))
KNOWN = Path(__file__).with_name("piglit-known.txt")
TIMEOUT_SECONDS = 600

SUBTEST = re.compile(r'^PIGLIT: \{"subtest": \{"(.*)" : "(\w+)"\}\}$', re.MULTILINE)
RESULT = re.compile(r'^PIGLIT: \{"result": "(\w+)" \}$', re.MULTILINE)
REFUSAL = re.compile(r"^(?:fragcl: )?error: (.*)", re.MULTILINE)


class Outcome(Enum):
    PASSED = "passed"
    REFUSED = "refused"
    KNOWN = "known"
    WRONG = "wrong"
    CRASHED = "crashed"
    OUT_OF_SCOPE = "out of scope"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Test:
    group: str
    name: str
    command: tuple[Path, ...]


@dataclass(frozen=True)
class Result:
    test: Test
    subtest: str
    outcome: Outcome
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.test.name}: {self.subtest}" if self.subtest else self.test.name


def tests() -> Iterator[Test]:
    tester = PIGLIT / "bin/cl-program-tester"
    for program in sorted((PIGLIT / "bin").glob("cl-*")):
        if program != tester and "interop" not in program.name:
            yield Test("api" if program.name.startswith("cl-api") else "other", program.name, (program,))
    for root in ("tests/cl/program", "generated_tests/cl"):
        for file in sorted((PIGLIT / root).rglob("*")):
            if file.suffix in (".cl", ".program_test"):
                name = str(file.relative_to(PIGLIT / root))
                yield Test("build" if name.startswith("build/") else "execute", name, (tester, file))


def judge(test: Test, subtest: str, verdict: str, output: str) -> Result:
    if verdict in ("pass", "skip"):
        return Result(test, subtest, Outcome.PASSED if verdict == "pass" else Outcome.SKIPPED)
    if test.group != "api" and (reasons := REFUSAL.findall(output)):
        absent = [reason for reason in reasons if "`double" in reason]
        return Result(test, subtest, Outcome.OUT_OF_SCOPE if absent else Outcome.REFUSED, (absent or reasons)[0])
    for line in KNOWN.read_text().splitlines():
        pattern, _, reason = line.partition("  # ")
        if reason and re.fullmatch(pattern.strip(), str(Result(test, subtest, Outcome.KNOWN))):
            return Result(test, subtest, Outcome.KNOWN, reason)
    details = [line.strip() for line in output.splitlines() if re.search("Expecting|Failed|Could not", line)]
    return Result(test, subtest, Outcome.WRONG, details[0] if details else "")


def run(test: Test) -> list[Result]:
    try:
        process = subprocess.run(
            ("stdbuf", "-oL", *test.command),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            env=os.environ | {"PIGLIT_SOURCE_DIR": str(PIGLIT)},
            check=False,
        )
    except subprocess.TimeoutExpired:
        return [Result(test, "", Outcome.CRASHED, "it ran out of time")]
    output = process.stdout
    verdict = RESULT.search(output)
    if not verdict or process.returncode < 0 or "panicked" in output:
        return [Result(test, "", Outcome.CRASHED, output[-300:])]
    if test.group != "execute":
        return [judge(test, "", verdict[1], output)]
    parts = SUBTEST.split(output)
    if results := [judge(test, parts[at + 1], parts[at + 2], parts[at]) for at in range(0, len(parts) - 1, 3)]:
        return results
    # What stops a whole file stops each of its sub-tests.
    count = len(re.findall(r"^\s*\[test\]", test.command[1].read_text(errors="replace"), re.MULTILINE))
    return [judge(test, "", verdict[1], output)] * max(count, 1)


def summarise(results: list[Result]) -> None:
    print("\n| group | " + " | ".join(outcome.value for outcome in Outcome) + " | passed, of those in scope |")
    print("|---|" + "--:|" * (len(Outcome) + 1))
    for group in sorted({result.test.group for result in results}):
        counts = Counter(result.outcome for result in results if result.test.group == group)
        in_scope = counts.total() - counts[Outcome.OUT_OF_SCOPE] - counts[Outcome.SKIPPED]
        cells = " | ".join(str(counts[outcome]) for outcome in Outcome)
        print(f"| {group} | {cells} | {counts[Outcome.PASSED] / max(in_scope, 1):.1%} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only tests whose name has one of these in it")
    parser.add_argument("--sample", type=int, metavar="N", help="run the API tests and N of the others")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()

    chosen = [test for test in tests() if not arguments.names or any(name in test.name for name in arguments.names)]
    if arguments.sample is not None:
        others = [test for test in chosen if test.group != "api"]
        sample = random.Random(arguments.seed).sample(others, min(arguments.sample, len(others)))
        chosen = [test for test in chosen if test.group == "api"] + sample

    results: list[Result] = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for batch in pool.map(run, chosen):
            results += batch
            for result in dict.fromkeys(batch):
                if result.outcome not in (Outcome.PASSED, Outcome.SKIPPED, Outcome.OUT_OF_SCOPE):
                    print(f"{result.outcome.value}: {result}: {result.reason}", flush=True)
    summarise(results)
    counts = Counter(result.outcome for result in results)
    # With no platform, piglit skips everything. In a part of the tests, one refused file can weigh much.
    is_mostly_passed = (
        counts[Outcome.PASSED] > (9 if arguments.names or arguments.sample else 99) * counts[Outcome.REFUSED]
    )
    return 0 if is_mostly_passed and not counts[Outcome.WRONG] + counts[Outcome.CRASHED] else 1


if __name__ == "__main__":
    sys.exit(main())
