# Makes and activates the virtual environment of the Python checks. Source it at the workspace's root.
set -euo pipefail
work="${CARGO_TARGET_DIR:-target}/python"
python3 -m venv "$work/venv"
source "$work/venv/bin/activate"
pip install --quiet --no-compile --requirement crates/micropat-py/requirements.txt
