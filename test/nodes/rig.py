"""A camera and a head that a test plays by hand."""

import time
from array import array
from itertools import cycle

from diagnostic_msgs.msg import DiagnosticArray
from samples import MS, START, walk
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Header

from gaze_active_sampling import msg
from gaze_active_sampling.nodes.support.inputs import profile

PERIOD = 50 * MS


def header(stamp):
    result = Header(frame_id='optical')
    result.stamp.sec, result.stamp.nanosec = divmod(stamp, 10**9)
    return result


def image(pixels, encoding=None, padding=0):
    """An Image that holds an array's bytes as they are."""
    rows = [row.tobytes() + b'\xff' * padding for row in pixels]
    return Image(
        height=len(rows),
        width=pixels.shape[1],
        encoding=encoding or ('bgr8' if pixels.ndim == 3 else 'mono8'),
        is_bigendian=int(pixels.dtype.byteorder == '>'),
        step=len(rows[0]),
        data=array('B', b''.join(rows)),
    )


def scanpath(gazes):
    """What must agree between messages and the library's gazes."""
    return [(g.x, g.y, g.pan, g.tilt, str(g.regime), str(g.mode), g.disorder) for g in gazes]


class Camera:
    """Publishes frames, and joints once `pose` is set. Collects the gazes."""

    def __init__(self, session, topic='image_raw', kind=Image, qos=None, namespace=''):
        self.session, self.stamp, self.pose, self.joint_skew = session, START, None, 0
        self._namespace, self._joints = namespace, None
        self._publisher = session.node.create_publisher(kind, topic, qos or profile(10))
        kept = qos is not None and qos == profile(10, kept=True)
        self.gazes = session.record(msg.Gaze, f'{namespace}/gaze', profile(1000, kept=kept))
        self._walk = cycle([image(frame) for frame in walk(93)])

    @classmethod
    def in_lockstep(cls, session, **options):
        return cls(session, qos=profile(10, kept=True), **options)

    def publish(self, message=None, stamp=None):
        """Send a message, by default the next of a walker's, without waiting."""
        self.stamp += PERIOD
        message = message or next(self._walk)
        message.header = header(self.stamp if stamp is None else stamp)
        if self.pose:
            self._joints = self._joints or self.session.node.create_publisher(
                JointState, f'{self._namespace}/joint_states', 10
            )
            state = JointState(name=['wheel', 'tilt', 'pan'], position=[9.0, *self.pose[::-1]])
            state.header = header(self.stamp + self.joint_skew)
            self._joints.publish(state)
        self._publisher.publish(message)
        return message.header

    def ask(self, message=None, stamp=None):
        """Send a frame, and wait for its gaze."""
        count, sent = len(self.gazes), self.publish(message, stamp)
        self.session.wait(
            lambda: len(self.gazes) > count and self.gazes[-1].header == sent, what='a gaze'
        )
        return self.gazes[-1]

    def play_until(self, condition, what='', stamp=None):
        """Send frames in real time until something is true."""
        due = 0

        def play():
            nonlocal due
            if time.monotonic_ns() > due:
                due = time.monotonic_ns() + PERIOD
                self.publish(stamp=stamp)
            return condition()

        return self.session.wait(play, what=what)

    def connect(self):
        """Play until live nodes answer, and forget those answers."""
        self.play_until(lambda: self.gazes, 'the first gaze')
        self.ask()
        self.gazes.clear()
        return self


class Diagnostics:
    """Each node's latest status."""

    def __init__(self, session):
        self._reports = session.record(DiagnosticArray, '/diagnostics')

    def __getitem__(self, name):
        statuses = (s for report in reversed(self._reports) for s in report.status)
        return next((status for status in statuses if status.name == f'/{name}'), None)

    def says(self, name, words):
        return self[name] is not None and words in self[name].message

    def figure(self, name, key):
        values = self[name].values if self[name] else []
        return next((float(entry.value) for entry in values if entry.key == key), 0)
