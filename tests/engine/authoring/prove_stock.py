"""Verifies stock modules, and records those that are sound, so that `release` can rely on it.

`python -m tests.engine.authoring.prove_stock [MODULE ...]`. By default it takes each module whose
record is out of date, and `--all` takes them all.
"""

import sys
from collections import Counter
from pathlib import Path

import click
import msgspec

from autograder.authoring import proved
from autograder.authoring.contents import student_files, with_imported_modules
from autograder.authoring.readiness import visible_failures
from autograder.authoring.verify import verify_course
from autograder.course import Course
from autograder.sandbox.host.launch import SANDBOX

ROOT = Path(__file__).parents[3]


def record(course, modules):
    """Yield each module's findings, and write down its proof if it has no complaint."""
    keys, proofs = proved.Proofs(course, modules).content_keys, proved.read_stock_proofs()
    for module, findings in verify_course(course, modules, SANDBOX) if modules else ():
        proofs.pop(module, None)
        smallest = student_files(course, with_imported_modules(course, module))
        findings.complaints += visible_failures(course, [module], smallest)
        if findings.is_reusable and not findings.complaints:
            libraries = proved.stock_libraries()
            proofs[module] = proved.StockProof(keys[module], libraries, findings.hidden_only)
        kept = {name: proofs[name] for name in course.modules if name in proofs}
        proved.STOCK_PROOFS.write_bytes(msgspec.json.format(msgspec.json.encode(kept)) + b"\n")
        yield module, findings


@click.command()
@click.argument("modules", nargs=-1)
@click.option("--all", "everything", is_flag=True)
def main(modules, everything):
    course, total = Course.find(ROOT), Counter()
    current = {} if everything else proved.Proofs(course, course.modules).recorded()
    for module, findings in record(course, modules or [*(course.modules.keys() - current.keys())]):
        print(module, *findings.complaints or ["is sound."], flush=True)
        total.update(findings.counts, complaints=len(findings.complaints))
    print("In all:", ", ".join(f"{count} {what}" for what, count in total.items()))
    sys.exit(bool(total["complaints"]))


if __name__ == "__main__":
    main()
