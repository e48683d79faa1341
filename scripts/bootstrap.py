"""What scripts/run and scripts/test do on every system: install what is missing, then start the
program.
"""

import ctypes
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = PROGRAMS / ("python.exe" if sys.platform == "win32" else "python")
LINUX = sys.platform == "linux"
BUILD_FAILED = "Failed building wheel for"  # as pip says it

Needs = dict[str, list[str]]  # what is missing, and the Debian packages that bring it


def run(arguments: list[str]) -> None:
    has_display = not LINUX or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    install_system_packages(for_opengl() | (for_window() if has_display else {}) | for_python())
    make_environment("formats")
    if arguments or has_display:
        become(PROGRAMS / "renderer", *arguments)
    picture = ROOT / "build" / "welcome.png"
    call(
        PROGRAMS / "renderer", "render", ROOT / "assets" / "scenes" / "welcome.toml", "-o", picture
    )
    say("There is no display, so the bundled scene was rendered to:")
    print(picture)


def test(arguments: list[str], programs: Needs | None = None) -> None:
    programs = ({"Xvfb": ["xvfb"], "xdotool": ["xdotool"]} if LINUX else {}) | (programs or {})
    missing = {name: packages for name, packages in programs.items() if not shutil.which(name)}
    install_system_packages(for_opengl() | for_window() | for_python() | missing)
    make_environment("dev")
    os.chdir(ROOT)
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    # With work stealing, neighbouring tests stay in one process, and share its compiled shaders.
    in_parallel = "--numprocesses", "auto", "--maxprocesses", "4", "--dist", "worksteal"
    become(PYTHON, "-m", "pytest", *in_parallel, *arguments)


def ci(arguments: list[str]) -> None:
    browser = {"chromedriver": ["chromium", "chromium-driver"]} if LINUX else {}
    test(arguments, {"glslangValidator": ["glslang-tools"]} | browser)


def for_opengl() -> Needs:
    if not LINUX:
        return {}
    has_egl = has_library("libEGL.so.1") and (
        has_library("libEGL_mesa.so.0") or has_library("libEGL_nvidia.so.0")
    )
    drivers = "usr/lib*/dri/*_dri.so", "usr/lib/*/dri/*_dri.so", "dev/nvidiactl"
    if has_egl and any(any(Path("/").glob(pattern)) for pattern in drivers):
        return {}
    return {"Mesa's EGL and drivers": ["libegl1", "libegl-mesa0", "libgl1-mesa-dri"]}


def for_window() -> Needs:
    return {"libGL": ["libgl1", "libglx-mesa0"]} if LINUX and not has_library("libGL.so.1") else {}


def for_python() -> Needs:
    return (
        {}
        if PYTHON.exists() or importlib.util.find_spec("ensurepip")
        else {"Python's venv": ["python3-venv"]}
    )


def for_building() -> Needs:
    """moderngl and glcontext have no wheels for Linux on Arm, nor at first for a new Python."""
    needs = {} if shutil.which("g++") else {"a C++ compiler": ["g++"]}
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        needs["Python's headers"] = ["python3-dev"]
    if not Path("/usr/include/X11/Xlib.h").exists():
        needs["Xlib's headers"] = ["libx11-dev"]
    return needs


def has_library(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def install_system_packages(needs: Needs) -> None:
    if not needs:
        return
    if not shutil.which("apt-get") or (os.geteuid() and not shutil.which("sudo")):
        sys.exit(f"Please install, with your system's package manager: {'; '.join(needs)}")
    packages = [package for each in needs.values() for package in each]
    say(f"Installing {' '.join(packages)}")
    apt = [
        *(["sudo"] if os.geteuid() else []),
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-qq",
    ]
    call(*apt, "update")
    call(*apt, "install", "-y", "--no-install-recommends", *packages, quiet=True)


def make_environment(extra: str) -> None:
    """Install the project with one of its extras, unless that has been done."""
    project, stamp = (ROOT / "pyproject.toml").read_bytes(), VENV / f"installed-{extra}.toml"
    if stamp.is_file() and stamp.read_bytes() == project:
        return
    say(f"Setting up {VENV}")
    if not PYTHON.exists():
        call(sys.executable, "-m", "venv", VENV)
    failure = pip_install(extra)
    if LINUX and BUILD_FAILED in failure and (needs := for_building()):
        install_system_packages(needs)
        failure = pip_install(extra)
    if BUILD_FAILED in failure:
        failure += (
            "\nA package has no wheel for this system and this Python. "
            "Building it needs a C++ compiler."
        )
    if failure:
        sys.exit(failure)
    if pip_install("panel", "--only-binary", "slimgui"):
        say(
            "The panel's library, slimgui, could not be installed, "
            "so the window will open without the panel."
        )
        say(f'To build it from source: {PYTHON} -m pip install --editable "{ROOT}[panel]"')
    stamp.write_bytes(project)


def pip_install(extra: str, *options: str) -> str:
    """Return what pip said if it failed, and otherwise nothing."""
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *options]
    done = subprocess.run(
        [*pip, "--editable", f"{ROOT}[{extra}]"], capture_output=True, text=True, errors="replace"
    )
    return f"{done.stdout}{done.stderr}pip failed." if done.returncode else ""


def call(*command: str | Path, quiet: bool = False) -> None:
    """Run a step of the set-up, and stop if it fails.

    Our standard output is left to the program that follows.
    """
    if status := subprocess.call(command, stdout=subprocess.DEVNULL if quiet else sys.stderr):
        sys.exit(status)


def become(program: Path, *arguments: str) -> None:
    if sys.platform != "win32":
        os.execv(program, [str(program), *arguments])
    # There, exec would give the prompt back at once. Ctrl-C reaches both processes, and is the
    # program's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([program, *arguments]))


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        {"run": run, "test": test, "ci": ci}[sys.argv[1]](sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
