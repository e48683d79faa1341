"""Running one measurement in one tool, always as a new process."""

import copy
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from job import TURNTABLE_FRAMES, UNSUPPORTED
from tools import METAL, SKY, Orbit

HERE = Path(__file__).parent
OURS = "renderer"
COMMAND = Path(sys.executable).with_name("renderer")
TESTS = 100


class Result(NamedTuple):
    seconds: float
    peak_mb: float  # of the largest process


class Runner:
    def __init__(self, peers_python: Path, cache: Path) -> None:
        self.peers_python = peers_python
        # Both sides keep their bytecode, as an installed package does.
        self.environment = os.environ | {
            "PYTHONPYCACHEPREFIX": str(cache),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        self.orbit = Orbit()
        self.is_cold = False

    def cold(self) -> "Runner":
        """Return a runner whose every process starts with an empty shader cache, as in CI."""
        other = copy.copy(self)
        other.is_cold = True
        return other

    def around(self, orbit: Orbit) -> "Runner":
        """Return a runner whose camera goes round somewhere else."""
        other = copy.copy(self)
        other.orbit, other.environment = (
            orbit,
            self.environment | {"BENCHMARK_ORBIT": json.dumps(orbit)},
        )
        return other

    def python(self, tool: str) -> str:
        return sys.executable if tool == OURS else str(self.peers_python)

    def run(
        self, *command: object, cwd: str | None = None, **variables: str
    ) -> tuple[Result, Any] | None:
        """Return a command's time, memory and last line of JSON; None if the tool lacks the
        feature.
        """
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryDirectory() as empty:
            if self.is_cold:
                variables["MESA_SHADER_CACHE_DIR"] = empty
            start = time.perf_counter()
            words = list(map(str, command))
            process = subprocess.Popen(
                words, stdout=output, stderr=output, cwd=cwd, env=self.environment | variables
            )
            _, status, usage = os.wait4(process.pid, 0)
            result = Result(
                time.perf_counter() - start,
                usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024),
            )
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read()
        if process.returncode == UNSUPPORTED:
            return None
        if process.returncode:
            raise RuntimeError(f"{' '.join(words[:12])} failed:\n{text[-2000:]}")
        return result, next(
            (json.loads(line) for line in text.splitlines()[::-1] if line.startswith("{")), None
        )

    def load(self, tool: str, mesh: Path) -> Result | None:
        """Return the best of three runs in a row.

        A virtual machine gives idle memory back to its host, and getting that again can take longer
        than a load.
        """
        runs = [self.run(self.python(tool), HERE / "load.py", tool.lower(), mesh) for _ in range(3)]
        return runs[0] and min(Result(ran[1]["seconds"], ran[1]["peak_mb"]) for ran in runs)

    def frame(self, tool: str, mesh: Path, samples: int, feature: str = "smooth") -> Result | None:
        ran = self.run(
            self.python(tool),
            HERE / "job.py",
            tool,
            "frames",
            "1280x720",
            samples,
            feature,
            "",
            mesh,
        )
        return ran and ran[0]._replace(seconds=ran[1]["seconds"])

    def pictures(
        self,
        tool: str,
        meshes: list[Path],
        samples: int,
        size: str = "1280x720",
        job: str = "pictures",
        feature: str = "smooth",
    ) -> Result | None:
        """Time a whole process that writes PNG files. Ours is the command as a user types it."""
        with tempfile.TemporaryDirectory() as out:
            if tool != OURS:
                ran = self.run(
                    self.python(tool),
                    HERE / "job.py",
                    tool,
                    job,
                    size,
                    samples,
                    feature,
                    out,
                    *meshes,
                )
                return ran and ran[0]
            target, eye = (
                ",".join(map(str, point)) for point in (self.orbit.target, self.orbit.eye_at(30))
            )
            options = (
                f"--size {size} --samples {samples} --fov {self.orbit.fov} "
                f"--target={target} --eye={eye}"
            )
            if meshes[0].suffix in (".gltf", ".glb"):
                options += " --lighting ggx"
            if feature.endswith("shadows"):
                options += " --shadows"
            if feature == "environment":
                options += f" --lighting ggx --environment {SKY} " + " ".join(
                    f"--{key} {METAL[key]}" for key in METAL
                )
            if job == "turntable":
                options += f" --turntable {TURNTABLE_FRAMES}"
            target = f"{out}/" if len(meshes) > 1 or job == "turntable" else f"{out}/0.png"
            return self.run(COMMAND, "render", *meshes, "-o", target, *options.split())[0]

    def thumbnails(self, tool: str, models: list[Path]) -> Result:
        """Time a folder of small pictures, with each tool's own defaults and framing."""
        with tempfile.TemporaryDirectory() as out:
            if tool == OURS:
                return self.run(COMMAND, "render", *models, "-o", f"{out}/", "--size=256x256")[0]
            job = HERE / "job.py", tool, "thumbnails", "256x256", 0, "materials", out
            return self.run(self.python(tool), *job, *models)[0]

    def render_test(self, tool: str, mesh: Path, samples: int) -> Result | None:
        """Time a pytest run against references that an earlier run wrote, and divide it among its
        tests.
        """
        if self.pictures(tool, [mesh], samples, "64x64") is None:
            return None
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(HERE / "render_tests.py", Path(folder, "test_views.py"))
            variables = {
                "BENCHMARK_JOB": json.dumps([tool, samples, str(mesh), TESTS]),
                "PYTHONPATH": str(HERE),
            }
            # Our development tools bring these plugins, and the peers' environment has none.
            without = [f"-pno:{plugin}" for plugin in ("anyio", "hypothesispytest", "xdist")]
            pytest = self.python(tool), "-m", "pytest", "-q", *without
            self.run(
                *pytest, *(["--update-renders"] if tool == OURS else []), cwd=folder, **variables
            )
            result = self.run(*pytest, cwd=folder, **variables)[0]
        return result._replace(seconds=result.seconds / TESTS)
