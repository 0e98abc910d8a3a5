#!/usr/bin/env bash
# Builds the wheel, installs it in a virtual environment under target/, and runs every Python check.
set -euo pipefail
cd "$(dirname "$0")/../.."

source crates/micropat-py/environment.sh

ruff check .
ruff format --check .
mypy

rm -rf "$work/wheels"
maturin build --out "$work/wheels"
pip install --quiet --force-reinstall --no-deps "$work"/wheels/*.whl
python -m mypy.stubtest --mypy-config-file pyproject.toml --ignore-missing-stub micropat._native
pytest
