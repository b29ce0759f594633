.PHONY: gazebo test-gazebo

WITH_GAZEBO := GAZE_GAZEBO_PREFIX=$$(scripts/setup_gazebo.sh) && export GAZE_GAZEBO_PREFIX &&

gazebo: setup ## Steer a head in Gazebo (installs 3 GB); leaves a video in out/gazebo
	@$(WITH_GAZEBO) $(ENV) python -m scripts.run_gazebo "$$GAZE_GAZEBO_PREFIX" $(ARGS)

test-gazebo: setup ## Test against Gazebo, without a window
	$(WITH_GAZEBO) $(ENV) pytest test/gazebo $(ARGS)
