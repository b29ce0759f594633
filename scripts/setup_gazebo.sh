#!/usr/bin/env bash
# Install conda-forge's Gazebo (3 GB) into the user's cache, once, and print its folder.
set -euo pipefail

version=10.1.0
prefix=${GAZE_GAZEBO_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/gaze_active_sampling/gazebo-$version}

# Gazebo renders through the system's EGL; Mesa's needs no graphics card.
if ! compgen -G '/usr/share/glvnd/egl_vendor.d/*.json' >/dev/null; then
  "$(dirname "${BASH_SOURCE[0]}")/apt.sh" libegl1 libegl-mesa0 libgl1-mesa-dri >&2
fi

mkdir -p "$(dirname "$prefix")"
exec 9>"$prefix.lock"
flock 9
if [ ! -e "$prefix/.complete" ]; then
  if ! installer=$(type -P micromamba || type -P mamba || type -P conda); then
    echo 'Gazebo comes from conda-forge: put micromamba, mamba or conda on PATH and run this again.' >&2
    exit 1
  fi
  # After an interrupted run the environment exists, and `create` would refuse it.
  verb=$([ -d "$prefix/conda-meta" ] && echo install || echo create)
  echo "Installing Gazebo $version into $prefix" >&2
  "$installer" "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "gz-sim=$version" gz-transport-python >&2
  touch "$prefix/.complete"
fi
echo "$prefix"
