"""Judges the results of one conformance scenario, more strictly than the suite's exit status.

Usage: python verdict.py RESULTS_FOLDER
"""

import json
import sys
from pathlib import Path

# Added to most scenarios, so it does not show that the scenario itself checked anything.
GENERIC_CHECK = "wire-schema-valid"


def main(folder: Path) -> None:
    files = folder.glob("*/checks.json")
    checks = [check for file in files for check in json.loads(file.read_bytes())]
    checks = [check for check in checks if check["status"] != "INFO"]
    if unmet := [check for check in checks if check["status"] != "SUCCESS"]:
        sys.exit(json.dumps(unmet, indent=2, ensure_ascii=False))
    if all(check["id"] == GENERIC_CHECK for check in checks):
        sys.exit(f"{folder.name} ran no checks of its own")
    print(f"ok   conformance, {folder.name}: {len(checks)} checks")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
