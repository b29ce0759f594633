<?xml version="1.0"?>
<package format="3">
  <name>ptz_action_server_msgs</name>
  <version>0.0.0</version>
  <description>The few types of ptz_action_server_msgs that the tests of gaze_active_sampling need.</description>
  <maintainer email="maintainers@example.invalid">The gaze_active_sampling contributors</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <depend>builtin_interfaces</depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
