<?xml version="1.0"?>
<!-- A pan-tilt head. Positive pan looks left and positive tilt looks down (REP 103). Both axes
     cross at the origin of base_link, where the camera is. -->
<robot name="head">
  <material name="dark"><color rgba="0.15 0.15 0.17 1"/></material>
  <material name="orange"><color rgba="0.9 0.45 0.1 1"/></material>

  <link name="base_link">
    <visual>
      <origin xyz="0 0 -0.11"/>
      <geometry><cylinder radius="0.07" length="0.04"/></geometry>
      <material name="dark"/>
    </visual>
    <inertial>
      <mass value="1"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="pan" type="revolute">
    <parent link="base_link"/>
    <child link="pan_link"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.57" upper="1.57" velocity="4" effort="10"/>
  </joint>

  <link name="pan_link">
    <visual>
      <origin xyz="0 0 -0.06"/>
      <geometry><box size="0.04 0.1 0.06"/></geometry>
      <material name="dark"/>
    </visual>
    <inertial>
      <mass value="0.3"/>
      <inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="tilt" type="revolute">
    <parent link="pan_link"/>
    <child link="camera_link"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.7" upper="0.7" velocity="4" effort="10"/>
  </joint>

  <link name="camera_link">
    <visual>
      <geometry><box size="0.12 0.08 0.06"/></geometry>
      <material name="orange"/>
    </visual>
    <inertial>
      <mass value="0.3"/>
      <inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="camera_optical_joint" type="fixed">
    <parent link="camera_link"/>
    <child link="camera_optical_frame"/>
    <origin rpy="-1.5707963 0 -1.5707963"/>
  </joint>

  <link name="camera_optical_frame"/>
</robot>
