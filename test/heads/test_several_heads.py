"""Two heads on one graph, and one head across two hosts."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def test_heads_in_two_namespaces_do_not_hear_each_other(session, bench):
    left, right = bench('/left'), bench('/right', seed=1)
    for head in left, right:
        session.start('pipeline', *head.arguments)
    right.wait_until_moving()
    right.enable(False)
    right.wait_for_status('holding: disabled')
    right.check_holds(frames=1)
    held = right.poses(-1)
    left.turn_to(0.5, 0.2)
    left.turn_to(-0.5, -0.2)
    assert right.poses(-1) == pytest.approx(held, abs=1e-3)
    right.enable(True)
    right.turn_to(0.3, 0.0)

    node = session.node
    names = [name for name, _ in node.get_topic_names_and_types()]
    shared = {name for name in names if not name.startswith(('/left/', '/right/'))}
    assert shared <= {'/diagnostics', '/rosout', '/parameter_events'}
    assert [node.count_publishers(f'/{side}/gaze') for side in ('left', 'right')] == [1, 1]


class Host:
    """A network namespace with its own shared memory. Its only link is the one a test gives it."""

    def __init__(self, session, *make):
        script = 'mount -t tmpfs none /dev/shm && ip link set lo up && echo up && exec sleep 900'
        self._session = session
        self.holder = holder = session.run(*make, '--net', '--mount', 'sh', '-c', script)
        session.wait(lambda: holder.output or holder.poll() is not None)
        if holder.output != 'up\n':
            pytest.skip(f'cannot make network namespaces here: {holder.output}')
        self.enter = 'nsenter', f'--target={holder.pid}', '--user', '--preserve-credentials'

    def run(self, *command):
        discovery = {'ROS_AUTOMATIC_DISCOVERY_RANGE': 'SUBNET', 'ROS_LOCALHOST_ONLY': '0'}
        return self._session.run(*self.enter, '--net', '--mount', *command, env=discovery)

    def ip(self, words):
        subprocess.run([*self.enter, '--net', 'ip', *words.split()], check=True)


def test_camera_and_nodes_on_two_hosts_whose_clocks_differ(session, monkeypatch):
    from harness.session import STAGES, executable

    monkeypatch.setenv('PATH', f'{os.environ["PATH"]}:/usr/sbin')
    if not all(map(shutil.which, ('unshare', 'nsenter', 'ip'))):
        pytest.skip('needs util-linux and iproute2')
    computer = Host(session, 'unshare', '--map-root-user')
    robot = Host(session, *computer.enter, 'unshare')
    computer.ip(f'link add wire type veth peer name wire netns {robot.holder.pid}')
    for number, host in enumerate((computer, robot), 1):
        host.ip(f'address add 192.0.2.{number}/24 dev wire')
        host.ip('link set wire up')
        host.ip('route add 224.0.0.0/4 dev wire')

    helper = sys.executable, str(Path(__file__).with_name('other_host.py'))
    uptime = 'unshare', '--time', '--monotonic=86400'
    small = '-p', 'image_size:=[320, 240]', '-p', 'frame_rate:=15.0'
    robot.run(*uptime, *helper, 'camera', '--ros-args', *small)
    searching = '--ros-args', '-p', 'preset:=patrol'
    stages = {name: computer.run(executable(name), *searching) for name in STAGES}
    watch = computer.run(*helper, 'watch')

    def frames():
        lines = watch.output.split('\n')[:-1]
        return [line.split()[1:] for line in lines if line.startswith('frame')]

    def wait_until_on_target():
        since = len(frames())
        session.wait(
            lambda: [on for _, on in frames()[since:][-15:]] == ['1'] * 15,
            150,
            'the head to follow the walker',
        )

    wait_until_on_target()
    assert float(frames()[-1][0]) == pytest.approx(3 * 3600, abs=60)

    # Pulling the wire shows that it was the only way between them.
    controller = stages['eyeball_controller']
    said = len(controller.output)
    robot.ip('link set wire down')
    session.wait(lambda: 'holding: stale' in controller.output[said:], what='a hold')
    robot.ip('link set wire up')
    robot.ip('route add 224.0.0.0/4 dev wire')
    wait_until_on_target()
    for process in watch, robot.holder, computer.holder:
        process.kill()
