#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
root=$(dirname "$source")
runtime=$root/runtime
umask 022 # a worker runs as another user, who must be able to read Python
mkdir -p "$runtime"
cd "$runtime"

if ! python3 -c 'import ctypes, pip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq libseccomp2 python3-pip
fi
python3 -m pip install --quiet --upgrade --target uv uv==0.14.0
uv=$runtime/uv/bin/uv
export UV_NO_CACHE=1 UV_PYTHON_INSTALL_DIR=$runtime/python

# Ubuntu 22.04's own Python is too old, so there uv downloads one.
python=$(PATH=/usr/bin:/usr/local/bin "$uv" python find --system '>=3.11,<3.16' 2>/dev/null) || python=3.13
"$uv" venv --quiet --clear --python "$python" venv
"$uv" pip install --quiet --python venv --compile-bytecode --torch-backend cpu \
    -c "$source/constraints.txt" -r "$source/requirements.txt" "$source/engine"

XDG_CACHE_HOME=$runtime/cache venv/bin/python -I -m autograder.gradescope prepare "$root"
