"""A virtual head whose cables run through the test, so that a test can pull them."""

from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pytest

from gaze_active_sampling.sim.scenes import open_scene

SMALL_CAMERA = {'image_size': [320, 240], 'frame_rate': 15.0}


class Bench:
    """The `virtual_head` executable, and what the nodes say and do to it.

    The topics named in `cables` pass through the test's node, except while they are in `cut`.
    """

    def __init__(self, session, namespace='', cables=(), remap=None, arguments=(), **head):
        from diagnostic_msgs.msg import DiagnosticArray
        from sensor_msgs.msg import Image, JointState
        from trajectory_msgs.msg import JointTrajectory

        from gaze_active_sampling import msg

        self.session, self.namespace, self.cut = session, namespace, set()
        self.arguments = ['-r', f'__ns:={namespace or "/"}']
        self.truths = session.record(msg.GroundTruth, f'{namespace}/ground_truth')
        self.gazes = session.record(msg.Gaze, f'{namespace}/gaze')
        self._reports = session.record(DiagnosticArray, '/diagnostics')
        kinds = {'image_raw': Image, 'joint_states': JointState}
        remaps = ['-r', remap] if remap else []
        for topic in cables:
            remaps += ['-r', f'{topic}:=head/{topic}']
            if topic in kinds:
                self._cable(kinds[topic], topic, f'head/{topic}', topic)
            else:
                self._cable(JointTrajectory, topic, topic, f'head/{topic}')
        session.start(
            'virtual_head', *self.arguments, *arguments, *remaps, **{**SMALL_CAMERA, **head}
        )

    def _cable(self, kind, name, source, target):
        publisher = self.session.node.create_publisher(kind, target, 5)
        self.session.node.create_subscription(
            kind, source, lambda message: name in self.cut or publisher.publish(message), 5
        )

    def poses(self, since=0):
        return np.array([(truth.pan, truth.tilt) for truth in self.truths[since:]]).reshape(-1, 2)

    def wait_until_moving(self):
        since = len(self.truths)
        self.session.wait(
            lambda: len(self.truths) > since and np.ptp(self.poses(since), axis=0).max() > 0.2,
            what='the head to move',
        )

    def send_turning(self):
        """Start a long turn through `look_at`, and return once it is under way."""
        side = -1 if self.truths and self.truths[-1].pan > 0 else 1
        with self._looking(0.95 * side, 0.0):
            self.session.wait(
                lambda: (
                    len(self.truths) > 4 and (side * np.diff(self.poses(-4)[:, 0]) > 0.01).all()
                ),
                what='the head to turn',
            )

    def check_holds(self, frames=45):
        """The head comes to rest, and then stays for longer than any fixation."""
        since = len(self.truths)
        self.session.wait(
            lambda: len(self.truths) > since + 15 and np.ptp(self.poses(-15), axis=0).max() < 1e-3,
            what='the head to stop',
        )
        since = len(self.truths)
        self.session.wait(lambda: len(self.truths) > since + frames)
        assert np.ptp(self.poses(since), axis=0).max() < 1e-3

    def wait_until_on_target(self):
        """Until the head has stayed on the scene's lone walker for a second.

        Use `patrol`: the walker passes once a minute, and a settled head may look elsewhere then.
        """

        def following():
            last = self.truths[-15:]
            return len(last) == 15 and all(t.phase == 'one event' and t.error < 0.07 for t in last)

        self.session.wait(following, 150, 'the head to follow the walker')

    def wait_for_status(self, words):
        """The controller's next diagnostic status that holds these words."""
        since, name = len(self._reports), f'{self.namespace}/eyeball_controller'

        def said():
            statuses = (status for report in self._reports[since:] for status in report.status)
            return next((s for s in statuses if s.name == name and words in s.message), None)

        return self.session.wait(said, what=f'diagnostics that say {words!r}')

    def turn_to(self, pan, tilt, lands=None):
        """Ask through `look_at` until the camera really points there, or where it `lands`."""
        lands = lands or (pan, tilt)
        with self._looking(pan, tilt):
            self.session.wait(
                lambda: len(self.truths) > 8 and np.abs(self.poses(-8) - lands).max() < 0.02,
                what=f'the head to face {pan}, {tilt}',
            )

    @contextmanager
    def _looking(self, pan, tilt):
        from geometry_msgs.msg import Point, PointStamped

        node, point = self.session.node, Point(x=np.cos(pan), y=np.sin(pan), z=-np.tan(tilt))
        publisher = node.create_publisher(PointStamped, f'{self.namespace}/look_at', 1)
        timer = node.create_timer(0.2, lambda: publisher.publish(PointStamped(point=point)))
        yield
        timer.cancel()

    def enable(self, enabled):
        from std_srvs.srv import SetBool

        request = SetBool.Request(data=enabled)
        assert self.session.call(SetBool, f'{self.namespace}/enable', request).success


@pytest.fixture
def bench(session):
    return lambda *arguments, **head: Bench(session, *arguments, **head)


@pytest.fixture(scope='session')
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def still_scene(tmp_path):
    """A picture of the generated square with nobody in it."""
    cv2.imwrite(str(tmp_path / 'square.png'), open_scene(None).picture(0))
    return tmp_path / 'square.png'
