#!/usr/bin/env bash
# Build the package in .cache/, on the installed ROS 2 or else on ROS 2 wheels in .venv/.
# Each step runs only when what it depends on has changed. With --tests, also build the interface
# packages in test/interfaces that this ROS 2 lacks. WHEELS=kilted uses those wheels in any case.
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
  key=$(sha256sum <<<"$root ${ros:-$wheels} $2")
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
  local packages=(build-essential cmake python3-{av,dev,venv,numpy,opencv,scipy,matplotlib,pil,tqdm,yaml})
  local requirements=(-r scripts/requirements.txt)
  if [[ -z $ros ]]; then
    if [[ $(uname -sm) != 'Linux x86_64' ]]; then
      echo 'Install ROS 2 first: its wheels exist only for Linux on x86-64.' >&2
      exit 1
    fi
    packages+=(python3-cv-bridge)
    requirements+=(-r "scripts/requirements-$wheels.txt")
  elif [[ $ros == /opt/ros/* && ! -d $ros/share/cv_bridge ]]; then
    packages+=("ros-${ros##*/}-cv-bridge") # not part of ros-base
  fi
  scripts/apt.sh "${packages[@]}"
  echo "Setting up Python with ROS 2 from ${ros:-wheels}"
  if ! grep -qsF "$root/.venv" .venv/bin/pip || [[ $(cat .cache/base 2>&1) != "${ros:-$wheels}" ]]; then
    rm -rf .venv .cache/{build,install,interfaces,build.done,interfaces.done}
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
  echo "${ros:-$wheels}" >.cache/base
}

# colcon_build ARGUMENT...: no build type is set, as in a plain `colcon build`, so that the generated
# code checks the type of every field.
colcon_build() {
  quietly colcon colcon --log-base .cache/log build --build-base .cache/build "$@" \
    --cmake-args -DCMAKE_BUILD_TYPE= -DBUILD_TESTING=OFF "-DPython3_EXECUTABLE=$root/.venv/bin/python"
}

# link_python PREFIX LINK: give the prefix's Python folder a name that env.sh knows.
link_python() {
  ln -sfn "$(find "$root/$1" -type d -name '*-packages' -print -quit)" "$2"
}

build() (
  echo 'Building the messages and executables'
  . scripts/env.sh
  colcon_build --symlink-install --paths . --install-base .cache/install
  find .cache/install -xtype l -delete # links to files that are gone
  # colcon links file by file; a link to the whole folder makes new modules live too.
  mkdir -p .cache/source
  ln -sfn "$root/gaze_active_sampling" .cache/source/gaze_active_sampling
  link_python .cache/install .cache/built
)

interfaces() (
  rm -rf .cache/interfaces
  . scripts/env.sh
  local folder missing=()
  for folder in test/interfaces/*/; do
    python -c "import $(basename "$folder")" 2>/dev/null || missing+=("$folder")
  done
  ((${#missing[@]})) || return 0
  echo "Building ${missing[*]}"
  colcon_build --merge-install --paths "${missing[@]}" --install-base .cache/interfaces
  link_python .cache/interfaces .cache/interfaces/python
)

ros=$([[ -n ${WHEELS:-} ]] || installed_ros)
wheels=${WHEELS:-jazzy}
[[ -x .venv/bin/python ]] || rm -f .cache/environment.done
step environment "$(cat scripts/requirements*.txt)"
step build "$(cat CMakeLists.txt package.xml msg/* srv/* scripts/entry_point.py.in)
$(find config launch resource -type f ! -name '*.pyc' | sort)"
if [[ ${1:-} == --tests ]]; then
  step interfaces "$(find test/interfaces -type f | sort | xargs cat)"
fi
