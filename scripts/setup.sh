#!/usr/bin/env bash
# Build the package in .cache/, on the installed ROS 2 or else on ROS 2 wheels in .venv/.
# Each step runs only when what it depends on has changed. With --tests, also build the interface
# packages in test/interfaces that this ROS 2 lacks. WHEELS=kilted uses those wheels in any case.
# They run on the system's Python and libraries, as an installed ROS 2 does. WHEELS_PYTHON names another
# Python for them, which gets the newest libraries from pip.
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
  key=$(sha256sum <<<"$root $base $2")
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
  local packages=(build-essential cmake) requirements=(-r scripts/requirements.txt)
  local venv=("$python" -m venv)
  if [[ -z $ros ]]; then
    if [[ $(uname -sm) != 'Linux x86_64' ]]; then
      echo 'Install ROS 2 first: its wheels exist only for Linux on x86-64.' >&2
      exit 1
    fi
    requirements+=(-r "scripts/requirements-$wheels.txt")
  fi
  if [[ $python == /usr/bin/python3 ]]; then
    packages+=(python3-{av,dev,venv,numpy,opencv,scipy,matplotlib,pil,tqdm,yaml})
    venv+=(--system-site-packages)
    if [[ -z $ros ]]; then
      packages+=(python3-cv-bridge)
    elif [[ $ros == /opt/ros/* && ! -d $ros/share/cv_bridge ]]; then
      packages+=("ros-${ros##*/}-cv-bridge") # not part of ros-base
    fi
    scripts/apt.sh "${packages[@]}"
    # The system's OpenCV and cv_bridge are compiled against the system's NumPy.
    requirements+=("numpy==$("$python" -c 'import numpy; print(numpy.__version__)')")
  else
    scripts/apt.sh "${packages[@]}"
    requirements+=(av matplotlib numpy opencv-python-headless pillow pyyaml scipy tqdm)
  fi
  echo "Setting up $("$python" --version) with ROS 2 from ${ros:-wheels}"
  if ! grep -qsF "$root/.venv" .venv/bin/pip || [[ $(cat .cache/base 2>&1) != "$base" ]]; then
    rm -rf .venv .cache/{build,install,interfaces,build.done,interfaces.done}
    "${venv[@]}" .venv
  fi
  quietly pip .venv/bin/python -m pip install "${requirements[@]}"
  if [[ -z $ros ]]; then
    # The wheels name include folders of the machine that built them.
    local includes
    includes=$(.venv/bin/python -c \
      'import numpy, sysconfig; print(sysconfig.get_path("include"), numpy.get_include(), sep=";")')
    sed -i "s|\(INTERFACE_INCLUDE_DIRECTORIES\) \".*\"|\1 \"$includes\"|" \
      .venv/share/*/cmake/*_pyExport.cmake
  fi
  echo "$ros" >.cache/ros
  echo "$base" >.cache/base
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
  # CMake refuses headers that lie below the sources, as those of a NumPy in .venv would.
  rm -rf .cache/package && mkdir .cache/package && ln -s "$root"/* .cache/package
  colcon_build --symlink-install --paths .cache/package --install-base .cache/install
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
python=${WHEELS_PYTHON:-/usr/bin/python3}
base="${ros:-$wheels} $python"
[[ -x .venv/bin/python ]] || rm -f .cache/environment.done
step environment "$(cat scripts/requirements*.txt)"
step build "$(cat CMakeLists.txt package.xml msg/* srv/* scripts/entry_point.py.in)
$(find config launch resource -type f ! -name '*.pyc' | sort)"
if [[ ${1:-} == --tests ]]; then
  step interfaces "$(find test/interfaces -type f | sort | xargs cat)"
fi
