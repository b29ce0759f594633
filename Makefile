SHELL := bash
.DEFAULT_GOAL := help
.PHONY: help setup interfaces demo lint test test-plain test-kilted bench parameters clean

# Prefix of a recipe that needs ROS. Whatever it starts stays on this machine.
ENV := . scripts/env.sh && export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST GZ_IP=127.0.0.1 &&

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 14

setup: ## Install what is missing and build the package
	@scripts/setup.sh

interfaces: setup ## Also build the interface packages that tests need and this ROS 2 lacks
	@scripts/setup.sh --tests

demo: setup ## Run the nodes with the virtual head; leaves a video in out/demo
	@$(ENV) python -m scripts.demo $(ARGS)

lint: setup ## Check style, types and the generated files
	$(ENV) ruff check . && ruff format --check . && mypy && python scripts/parameters.py --check

test: lint interfaces ## Run lint, types and every test but Gazebo's
	$(ENV) pytest --ignore test/gazebo $(ARGS)

test-plain: ## Run the ROS-free tests on the newest Python and libraries
	scripts/test_plain.sh $(ARGS)

test-kilted: ## Run the node tests on the wheels of ROS 2 Kilted
	scripts/test_kilted.sh $(ARGS)

bench: interfaces ## Print every figure, or some with ARGS='ros_speed search'
	@$(ENV) scripts/bench.sh $(ARGS)

parameters: setup ## Regenerate docs/parameters.md and config/head.yaml
	@$(ENV) python scripts/parameters.py

clean: ## Remove all that make installed and built in this folder
	rm -rf .cache .venv .venv-*

-include scripts/gazebo.mk
