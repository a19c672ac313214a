"""Has make build the Python package, for pip."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def make_package(root: Path) -> Path:
    if not shutil.which("make"):
        raise SystemExit("GNU make is needed; on Debian or Ubuntu, install make.")
    build = os.environ.get("BUILD", "build")
    if subprocess.run(["make", f"BUILD={build}", "python"], cwd=root, check=False).returncode:
        raise SystemExit("duffing could not be built; the cause is above.")
    return root / build / "python/duffing"


class Hook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = Path(os.environ.get("DUFFING_PACKAGE") or make_package(Path(self.root)))
        if version == "editable":
            return
        platform = sysconfig.get_platform().replace("-", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        for file in package.rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                build_data["force_include"][str(file)] = f"duffing/{file.relative_to(package)}"
