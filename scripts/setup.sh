#!/usr/bin/env bash
# Build the package in .cache/, on the installed ROS 2 or else on ROS 2 wheels in .venv/.
# Each step runs only when what it depends on has changed.
set -eo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
mkdir -p .cache
exec 9>.cache/lock
flock 9

# The prefix of the sourced ROS 2, else of one in /opt/ros, else nothing.
installed_ros() {
  local prefix sourced
  IFS=: read -ra sourced <<<"${AMENT_PREFIX_PATH:-}"
  for prefix in "${sourced[@]}" /opt/ros/*; do
    if [[ -f $prefix/setup.bash && -d $prefix/share/rclpy ]]; then
      echo "$prefix"
      return
    fi
  done
}

# step NAME KEY: run the function NAME unless it last succeeded with the same KEY.
step() {
  local key
  key=$(sha256sum <<<"$root $ros $2")
  [[ -f .cache/$1.done && $(<".cache/$1.done") == "$key" ]] && return
  rm -f ".cache/$1.done"
  "$1"
  echo "$key" >".cache/$1.done"
}

# quietly NAME COMMAND...: show the command's output only if it fails.
quietly() {
  "${@:2}" >".cache/$1.log" 2>&1 || { cat ".cache/$1.log" >&2 && false; }
}

environment() {
  local packages=(build-essential cmake python3-{dev,venv,numpy,opencv,scipy,matplotlib,pil,tqdm,yaml})
  local requirements=(-r scripts/requirements.txt)
  if [[ -z $ros ]]; then
    if [[ $(uname -sm) != 'Linux x86_64' ]]; then
      echo 'Install ROS 2 first: its wheels exist only for Linux on x86-64.' >&2
      exit 1
    fi
    packages+=(python3-cv-bridge)
    requirements+=(-r scripts/requirements-ros.txt)
  elif [[ $ros == /opt/ros/* && ! -d $ros/share/cv_bridge ]]; then
    packages+=("ros-${ros##*/}-cv-bridge") # not part of ros-base
  fi
  scripts/apt.sh "${packages[@]}"
  echo "Setting up Python with ROS 2 from ${ros:-wheels}"
  if ! grep -qsF "$root/.venv" .venv/bin/pip || [[ $(cat .cache/ros 2>&1) != "$ros" ]]; then
    rm -rf .venv .cache/{build,install,build.done}
    /usr/bin/python3 -m venv --system-site-packages .venv
  fi
  # The system's OpenCV and cv_bridge are compiled against the system's NumPy.
  local numpy
  numpy=$(/usr/bin/python3 -c 'import numpy; print(numpy.__version__)')
  quietly pip .venv/bin/python -m pip install "${requirements[@]}" "numpy==$numpy"
  if [[ -z $ros ]]; then
    # The wheels name include folders of the machine that built them.
    local includes
    includes=$(.venv/bin/python -c \
      'import numpy, sysconfig; print(sysconfig.get_path("include"), numpy.get_include(), sep=";")')
    sed -i "s|\(INTERFACE_INCLUDE_DIRECTORIES\) \".*\"|\1 \"$includes\"|" \
      .venv/share/*/cmake/*_pyExport.cmake
  fi
  echo "$ros" >.cache/ros
}

build() (
  echo 'Building the messages and executables'
  rm -rf .cache/install
  . scripts/env.sh
  quietly colcon colcon --log-base .cache/log build --symlink-install --paths . \
    --build-base .cache/build --install-base .cache/install \
    --cmake-args -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
    "-DPython3_EXECUTABLE=$root/.venv/bin/python"
  # colcon links file by file; a link to the whole folder makes new modules live too.
  mkdir -p .cache/source
  ln -sfn "$root/gaze_active_sampling" .cache/source/gaze_active_sampling
  ln -sfn "$(find "$root/.cache/install" -type d -name '*-packages' -print -quit)" .cache/built
)

ros=$(installed_ros)
[[ -x .venv/bin/python ]] || rm -f .cache/environment.done
step environment "$(cat scripts/requirements*.txt)"
step build "$(cat CMakeLists.txt package.xml msg/* srv/* scripts/entry_point.py.in)
$(find config launch resource -type f ! -name '*.pyc' | sort)"
