#!/bin/sh
# Runs tests on Python for Windows, under Wine, as a user with a space and an accent in their name.
# Arguments go to pytest. Without any, the files in suite.txt run.
# It needs Linux on x86-64, micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
set -eu
cd "$(dirname "$0")/../.."

scratch=${WINDOWS:-${TMPDIR:-/tmp}/amnesia-real-windows-$(id -u)}
python=${PYTHON:-.venv/bin/python}
for program in wine wineserver micromamba x86_64-w64-mingw32-ld "$python"; do
    command -v "$program" >/dev/null || { echo "$program is missing: see the top of $0."; exit 1; }
done
mkdir -p -m 700 "$scratch"
test -O "$scratch" || { echo "$scratch is someone else's: set WINDOWS."; exit 1; }

export WINEPREFIX="$scratch/prefix" WINEDEBUG=-all LANG=C.UTF-8 LC_ALL=C.UTF-8
c=$WINEPREFIX/drive_c
venv='C:\users\Zoë Smith\venv'

# Wine links the user's folders into HOME, and cannot write to a file that is open for appending.
windows() {
    mkdir -p "$scratch/home"
    { env -i PATH="$PATH" HOME="$scratch/home" USER='Zoë Smith' LC_ALL="$LC_ALL" \
        WINEPREFIX="$WINEPREFIX" WINEDEBUG="$WINEDEBUG" AMNESIA_REAL_WINDOWS=1 \
        WINEPATH='C:\PowerShell\powershell;C:\Node' PYTHONIOENCODING=utf-8 \
        WINEDLLOVERRIDES=winedbg.exe=d \
        wine "$@" </dev/null 2>&1 && echo 0 >"$scratch/status" || echo $? >"$scratch/status"
    } | cat
    return "$(cat "$scratch/status")"
}

conda() {
    folder=$1 && shift
    CONDA_OVERRIDE_WIN=10 micromamba create -qy -r "$scratch/mamba" -p "$scratch/conda/$folder" \
        --platform win-64 --override-channels -c conda-forge "$@"
    cp -r "$scratch/conda/$folder" "$c/$folder"
}

build_prefix() {
    rm -rf "$WINEPREFIX" "$scratch/conda"
    windows wineboot -i
    windows winecfg -v win10
    conda Python312 python=3.12.14
    rm -rf "$c/Python312/lib" "$c/Python312/DLLs/_wmi.pyd" # a twin of Lib, and what crashes Wine

    conda PowerShell powershell=7.5.4
    conda Git m2-bash=5.2.037.2 # the bash of Git for Windows, without git
    conda Node nodejs=22.22.2
    rm -r "$c/windows/system32/WindowsPowerShell" # Wine's own does nothing

    # Wheels that are written in Rust take random numbers from a library that Wine 8 lacks.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' \
        >"$scratch/random.def"
    x86_64-w64-mingw32-as /dev/null -o "$scratch/empty.o"
    x86_64-w64-mingw32-ld --shared -e 0 "$scratch/empty.o" "$scratch/random.def" \
        -o "$c/windows/system32/bcryptprimitives.dll"

    # pip would choose the dependencies of the system that it runs on.
    "$python" -m pip install -q --upgrade --target "$scratch/uv" uv
    grep -oE '(freezegun|hypothesis|pytest)==[0-9.]+' pyproject.toml >"$scratch/tools.txt"
    "$scratch/uv/bin/uv" pip compile -q --no-cache --python "$python" --python-version 3.12 \
        --python-platform x86_64-pc-windows-msvc pyproject.toml "$scratch/tools.txt" \
        -o "$c/requirements.txt"
    "$python" -m pip download -q --no-deps --platform win_amd64 --python-version 3.12 \
        --only-binary :all: -r "$c/requirements.txt" -d "$c/wheels"
    windows 'C:\Python312\python.exe' -m venv "$venv"
    install -r 'C:\requirements.txt'
}

install() {
    windows "$venv\\Scripts\\python.exe" -m pip install -q --no-index --find-links 'C:\wheels' "$@"
}

trap 'wineserver -k || true' EXIT
trap 'exit 130' INT TERM
recipe=$({ sed -n '/^build_prefix/,/^}/p' "$0" && cat pyproject.toml; } | cksum)
if [ "$recipe" != "$(cat "$scratch/built" 2>/dev/null)" ]; then
    build_prefix
    echo "$recipe" >"$scratch/built"
fi

rm -f "$c"/wheels/amnesia-*
"$python" -m pip wheel -q --no-deps . -w "$c/wheels"
install --force-reinstall --no-deps amnesia
echo 'import _winapi; vars(_winapi).pop("CopyFile2", None) # Wine 8 lacks it' \
    >"$c/users/Zoë Smith/venv/Lib/site-packages/wine.pth"

# shellcheck disable=SC2046 # the list is split into words
[ $# -gt 0 ] || set -- $(sed 's/#.*//' tests/real_windows/suite.txt)
# Wine's desktop is started first, or it would keep open the output of the test that started it.
windows "$venv\\Scripts\\python.exe" -c 'import ctypes, pytest
ctypes.windll.user32.GetDesktopWindow()
raise SystemExit(pytest.main())' -p no:cacheprovider "$@"
