# shellcheck shell=bash
# After `make setup`, `. scripts/env.sh` gives this bash rclpy, the package and `gaze`.
# It leaves ROS_DOMAIN_ID and discovery as they are, so nodes started here reach your robot.

_gaze_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if [[ ! -f $_gaze_root/.cache/ros ]]; then
  echo "Run 'make setup' in $_gaze_root first." >&2
  unset _gaze_root
  return 1
fi

_gaze_ros=$(<"$_gaze_root/.cache/ros")
. "$_gaze_root/.venv/bin/activate"
if [[ -n $_gaze_ros ]]; then
  . "$_gaze_ros/setup.bash"
else
  export AMENT_PREFIX_PATH=$VIRTUAL_ENV${AMENT_PREFIX_PATH:+:$AMENT_PREFIX_PATH}
  export CMAKE_PREFIX_PATH=$VIRTUAL_ENV${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  # Set by another environment's wheels, this would keep ours from finding their libraries.
  unset _ROS_WHEELS_BOOTSTRAP_COMPLETE
fi

# What `make test` built in place of interface packages that this ROS 2 lacks.
_gaze_prefix=$_gaze_root/.cache/interfaces
if [[ -d $_gaze_prefix/python ]]; then
  export AMENT_PREFIX_PATH=$_gaze_prefix:$AMENT_PREFIX_PATH
  export LD_LIBRARY_PATH=$_gaze_prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  export PYTHONPATH=$_gaze_prefix/python${PYTHONPATH:+:$PYTHONPATH}
fi

# What colcon's setup script would set; that one fails in a folder whose name has a space.
_gaze_prefix=$_gaze_root/.cache/install/gaze_active_sampling
export PATH=$_gaze_prefix/bin:$PATH
export AMENT_PREFIX_PATH=$_gaze_prefix:$AMENT_PREFIX_PATH
export LD_LIBRARY_PATH=$_gaze_prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export PYTHONPATH=$_gaze_root/.cache/source:$_gaze_root/.cache/built${PYTHONPATH:+:$PYTHONPATH}
unset _gaze_root _gaze_ros _gaze_prefix
