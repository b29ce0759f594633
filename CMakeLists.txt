cmake_minimum_required(VERSION 3.16)
project(gaze_active_sampling)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rcl_interfaces REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/Annotations.msg
  msg/Choice.msg
  msg/Cue.msg
  msg/Event.msg
  msg/Eyes.msg
  msg/Face.msg
  msg/FrameInfo.msg
  msg/Gaze.msg
  msg/GazeDetail.msg
  msg/GroundTruth.msg
  msg/Motion.msg
  msg/ParameterChanges.msg
  msg/People.msg
  msg/Person.msg
  msg/Salience.msg
  msg/Tracks.msg
  msg/Travel.msg
  srv/Attend.srv
  srv/FindEyes.srv
  DEPENDENCIES geometry_msgs rcl_interfaces sensor_msgs std_msgs
)

install(DIRECTORY config launch resource DESTINATION share/${PROJECT_NAME}
  PATTERN "*.pyc" EXCLUDE PATTERN "__pycache__" EXCLUDE
)

set(python ${Python3_EXECUTABLE})
if(python MATCHES " ")  # a script's first line cannot quote
  set(python "/usr/bin/env python3")
endif()
function(install_entry_point name module call destination)
  configure_file(scripts/entry_point.py.in bin/${name} @ONLY)
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/bin/${name} DESTINATION ${destination})
endfunction()

install_entry_point(gaze cli.main "main()" bin)
foreach(name
    calibrate eye_search eyeball_controller foveation_flow gazebo_relay head_frames pipeline
    player regime_selector surprise virtual_head)
  install_entry_point(${name} nodes.main "main('${name}')" lib/${PROJECT_NAME})
endforeach()

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(pytest test WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} TIMEOUT 3600)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()

# The generated types install a Python package of this name, with an empty __init__.py, and the
# source is laid over it. From Lyrical on they do so inside ament_package(), so this must come last.
ament_get_python_install_dir(python_dir)
install(DIRECTORY ${PROJECT_NAME}/ DESTINATION ${python_dir}/${PROJECT_NAME}
  PATTERN "*.pyc" EXCLUDE PATTERN "__pycache__" EXCLUDE
)
