"""Let pip install the package from a clone, by having tools/release build a wheel for this machine."""

import shutil
import subprocess
import tempfile
from pathlib import Path


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    tools = Path(__file__).resolve().parents[2] / "tools"
    if not shutil.which("go") or not tools.is_dir():
        raise SystemExit("building seqtag needs Go on the path, and a clone of the whole repository")
    target = "/".join(subprocess.check_output(["go", "env", "GOHOSTOS", "GOHOSTARCH"], text=True).split())
    with tempfile.TemporaryDirectory() as built:
        release = ["go", "run", "./release", "-version", "v0.0.0-dev", "-targets", target, "-out", built]
        subprocess.run(release, cwd=tools, check=True)
        for wheel in Path(built).glob("*.whl"):
            shutil.move(wheel, Path(wheel_directory, wheel.name))
            return wheel.name
    raise SystemExit(f"seqtag has no wheel for {target}")
