cmake_minimum_required(VERSION 3.16)
project(ptz_action_server_msgs)

set(dependencies builtin_interfaces)
foreach(name ament_cmake rosidl_default_generators ${dependencies})
  find_package(${name} REQUIRED)
endforeach()

file(GLOB types RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS msg/* action/*)
rosidl_generate_interfaces(${PROJECT_NAME} ${types} DEPENDENCIES ${dependencies})
ament_package()
