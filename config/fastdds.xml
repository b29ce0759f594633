<?xml version="1.0" encoding="UTF-8"?>
<!--
  Fast DDS sends through a shared-memory segment of 512 kB, less than one colour VGA frame. On a busy
  machine a frame then overwrites its own beginning, and is sent again or lost. The segment belongs
  to the publisher, so start the camera's driver with FASTRTPS_DEFAULT_PROFILES_FILE set to this file;
  from Kilted on, the variable is FASTDDS_DEFAULT_PROFILES_FILE.
-->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>frames</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="camera" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>frames</transport_id>
      </userTransports>
    </rtps>
  </participant>
</profiles>
