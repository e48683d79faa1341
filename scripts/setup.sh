# Shared by scripts/run and scripts/test: the system packages and the virtual environment.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
bin=$venv/bin
[[ $OSTYPE == msys* || $OSTYPE == cygwin* ]] && bin=$venv/Scripts

has_library() { "$python" -c "import ctypes; ctypes.CDLL('$1')" 2>/dev/null; }
has_display() { [[ $OSTYPE != linux* || -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; }

find_python() {
    for python in "${PYTHON:-python3}" python python3.{14..11}; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    echo "Python 3.11 or newer is needed. Install it, or set PYTHON to its path." >&2
    exit 1
}

# need WHAT DEBIAN_PACKAGE...: note something that is missing.
wanted=() packages=()
need() {
    wanted+=("$1")
    packages+=("${@:2}")
}

need_opengl() {
    [[ $OSTYPE == linux* ]] || return 0
    has_library libEGL.so.1 && { has_library libEGL_mesa.so.0 || has_library libEGL_nvidia.so.0; } &&
        [[ -n $(compgen -G '/usr/lib*/dri/*_dri.so' || compgen -G '/usr/lib/*/dri/*_dri.so') || -e /dev/nvidiactl ]] ||
        need "Mesa's EGL and drivers" libegl1 libegl-mesa0 libgl1-mesa-dri
}

need_window() {
    [[ $OSTYPE == linux* ]] || return 0
    has_library libGL.so.1 || need "libGL" libgl1 libglx-mesa0
}

install_missing() {
    [[ -x $bin/python ]] || "$python" -c 'import ensurepip' 2>/dev/null || need "Python's venv module" python3-venv
    ((${#packages[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Please install, with your system's package manager: $(IFS=';' && echo "${wanted[*]}")" >&2
        exit 1
    fi
    echo "Installing ${packages[*]}" >&2
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
}

# make_environment EXTRA: install the project with one of its extras, unless that has been done.
make_environment() {
    local stamp=$venv/installed-$1.toml
    cmp -s "$root/pyproject.toml" "$stamp" && return
    echo "Setting up $venv" >&2
    [[ -x $bin/python ]] || "$python" -m venv "$venv"
    "$bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root[$1]" >&2
    cp "$root/pyproject.toml" "$stamp"
}

find_python
