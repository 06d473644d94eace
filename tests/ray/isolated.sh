#!/usr/bin/env bash
# Runs a program that starts Ray. It gets a network of its own with only loopback, and no process of
# it outlives it. Usage: tests/ray/isolated.sh PROGRAM [ARGUMENT...]
set -euo pipefail

home=$(mktemp -d /tmp/ray.XXXX) # Short, since it holds sockets.
trap 'rm -rf "$home"' EXIT
# Without this file Ray asks cloud metadata services where it runs, even with statistics off.
echo 'provider: {type: local}' >"$home/ray_bootstrap_config.yaml"
export HOME=$home RAY_TMPDIR=$home RAY_USAGE_STATS_ENABLED=0
export RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 # On any system, this keeps Ray on loopback.
unset RAY_ADDRESS
unset PYTHONDONTWRITEBYTECODE # Each of its processes would compile Ray anew, and might time out.

namespaces=(--net --uts --pid --fork --kill-child --mount-proc)
((EUID == 0)) || namespaces+=(--map-root-user)
unshare "${namespaces[@]}" bash -c 'ip link set lo up && hostname localhost && "$@"; exit' - "$@"
