#!/bin/sh
# Sets up each peer in its own venv: benchmarks/peers/install.sh DIR [sample-factory|pufferlib]
# Needs Linux, gcc, g++ and Python 3.11, since both peers want numpy 1.
set -eu
mkdir -p "$1" && cd "$1"
PYTHON=${PYTHON:-python3.11}
TORCH=torch==2.13.0 # Sample Factory needs torch.jit.script

if [ "${2:-sample-factory}" = sample-factory ]; then
    "$PYTHON" -m venv sample-factory
    sample-factory/bin/pip install --no-compile $TORCH sample-factory==2.1.1
fi
[ "${2:-pufferlib}" = pufferlib ] || exit 0

"$PYTHON" -m venv pufferlib && cd pufferlib
bin/pip install --no-compile $TORCH 'numpy<2' setuptools wheel gym==0.23.0 gymnasium==0.29.1 \
    pettingzoo==1.24.1 psutil rich rich_argparse pyro-ppl
# Its setup.py downloads raylib, which only draws. So its trainer and its MOBA are built here,
# the latter for this CPU and without its renderer.
bin/python - <<'PYTHON'
import re, tarfile
from urllib.parse import urljoin
from urllib.request import urlopen

index = "https://pypi.org/simple/pufferlib/"
link = re.search(r'href="([^"#]*pufferlib-3\.0\.0\.tar\.gz)', urlopen(index).read().decode())[1]
tarfile.open(fileobj=urlopen(urljoin(index, link)), mode="r|gz").extractall(filter="data")
PYTHON
cd pufferlib-3.0.0
sed -i 's/^c_extensions = .*/&; c_extension_paths = []/; s/shutil.which("nvcc")/False/' setup.py
NO_OCEAN=1 ../bin/python setup.py build_torch --inplace
pwd >"$(../bin/python -c 'import site; print(site.getsitepackages()[0])')/pufferlib.pth"

cd pufferlib/ocean/moba
sed -i '/#include "raylib.h"/d; /^\/\/ Raylib client/,$c int c_render(MOBA* env) { return 0; }' moba.h
# shellcheck disable=SC2046
gcc -shared -fPIC -O3 -march=native -flto -fwrapv -DNDEBUG -w binding.c -o binding.so $(../../../../bin/python -c \
    'import numpy, sysconfig; print("-I", numpy.get_include(), "-I", sysconfig.get_path("include"))')
