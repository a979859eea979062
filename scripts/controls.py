"""Run `oracle` and `noop` on every case, and exit 0 only if the one always passes and the other never does.

Arguments go to pytest, as in `-n 4 --diag-repeat=10`, `--diag-server=postgres@18` or a folder of cases.
With `--diag-agent-option=wait=60`, both agents wait that many seconds before they act.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

CONTROLS = ("--agent=oracle", "--agent=noop", "--tier=none", "--diag-task=repair")


def is_as_expected(episode: dict) -> bool:
    outcome = episode["status"], episode["passed"], episode["damage"]
    return outcome == ("scored", episode["agent"] == "oracle", [])


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "run")
        # That gate fails only on errors and on a run that is not whole.
        options = ("-q", "--tb=no", "-rE", "--diag-fail-under=0", f"--diag-out={out}")
        status = subprocess.call([sys.executable, "-m", "pytest", *CONTROLS, *options, *sys.argv[1:]])
        result = out / "evaluation_result.json"
        episodes = json.loads(result.read_text(encoding="utf-8"))["episodes"] if result.exists() else []
    # A case is skipped only on a server or with an access that it isn't meant for.
    skipped = [
        one for one in episodes if one["status"] == "skipped" and (one["server"] or one["access"] != "full")
    ]
    episodes = [episode for episode in episodes if episode not in skipped]
    for episode in skipped:
        print(f"skipped {episode['id']}: {episode['reason']}")
    wrong = [episode for episode in episodes if not is_as_expected(episode)]
    for episode in wrong:
        print(f"WRONG {episode['id']}: {episode['status']}: {episode['reason']}")
    print(f"controls: {len(episodes) - len(wrong)} passed, {len(wrong)} failed")
    return 1 if wrong or not episodes else status


if __name__ == "__main__":
    sys.exit(main())
