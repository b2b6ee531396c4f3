"""What is a critic worth by itself? `redraft lab compare` on short tasks, with the checks hidden from it.

    python -m benchmarks.critic_worth RECIPE

Runs and outputs are kept in --keep, and the same command goes on from where it stopped.
Use a new folder after changing the code: rows that are finished are not run again.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.scripted_run import apart
from reflection.schema.model import DEFAULT_LOCAL

SHORT_TASKS = Path(__file__).with_name("short_tasks.jsonl")


def compare(sheet: Path, keep: Path, *flags: str) -> dict[str, Any]:
    command = [sys.executable, "-m", "reflection", "lab", "compare", str(sheet), "--json", *flags]
    command += ["--rounds", "3", "--max-tokens", "300"]
    done = subprocess.run(command, env={**os.environ, **apart(str(keep))}, stdout=subprocess.PIPE)
    if not done.stdout:
        sys.exit(done.returncode)
    found = json.loads(done.stdout)
    (outputs := keep / f"{found['id']}.json").write_bytes(done.stdout)
    print(f"Every output is in {outputs}")
    return found


def report(found: dict[str, Any]) -> None:
    def between(interval: dict[str, float]) -> str:
        return f"95% interval {100 * interval['low']:.0f} to {100 * interval['high']:.0f}"

    for name, arm in found["arms"].items():
        print(
            f"{name}: {arm['passed']} of {arm['total']} pass ({between(arm['interval'])}),",
            f"{arm['errors']} errors, {arm['drafts']} drafts,",
            f"{arm['input_tokens']:,} tokens in and {arm['output_tokens']:,} out",
        )
    for name in ("vs_single", "vs_best_of_n"):
        paired = found[name]
        print(
            f"reflection {name}: {100 * paired['difference']:+.1f} points ({between(paired['interval'])}),",
            f"{paired['fixed']} better and {paired['broken']} worse, p = {paired['p']:.4f}",
        )
    print(found["sentence"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("recipe")
    parser.add_argument("--model", default=DEFAULT_LOCAL, help="the writer and the critic")
    parser.add_argument("--keep", type=Path, default=Path(".benchmarks"), metavar="FOLDER")
    flags = parser.parse_args()
    (keep := flags.keep.absolute()).mkdir(parents=True, exist_ok=True)
    asked = ["--criterion", "{{first}}", "--criterion", "{{second}}"]
    asked += ["--model", flags.model, "--critic-model", flags.model]
    report(compare(SHORT_TASKS, keep, "--recipe", flags.recipe, "--hide-checks", *asked))


if __name__ == "__main__":
    main()
