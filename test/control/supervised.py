"""A supervisor wired to the virtual head's neck, with no pictures."""

from pictures import frame_info

from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.control.supervisor import MotionSupervisor
from gaze_active_sampling.geometry.joints import JointParameters
from gaze_active_sampling.signals import SECOND
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters


class Rig:
    """Keywords are limits. `read` turns the encoders' values into what the driver reports."""

    def __init__(self, head=None, joints=None, **limits):
        self.joints, self.limits = joints or JointParameters(), LimitParameters(**limits)
        self.supervisor = MotionSupervisor(self.joints, self.limits)
        params = VirtualHeadParameters(image_size=(16, 16), **(head or {}))
        self.head = VirtualHead(None, params, self.limits)
        self.head.advance(0)
        self.now, self.connected, self.read = 0, True, lambda values: values
        self.poses, self.commands, self.reasons = [], [], []

    def run(self, seconds, goal=(0.0, 0.0), velocity=(0.0, 0.0), pace=1.0, frames=True, **info):
        """Lead the head for a while; the commands of that time. `goal` moves at `velocity`."""
        since, period = len(self.commands), self.head.period
        for count in range(round(seconds * SECOND / period)):
            self.now += period
            self.head.advance(self.now)
            if values := self.read(self.head.joints()):
                self.supervisor.observe_joints(self.joints.to_angles(values), self.now)
            if frames:
                self.supervisor.observe_frame(frame_info(**info), self.now)
                time = (count + 1) * period / SECOND
                aim = goal[0] + velocity[0] * time, goal[1] + velocity[1] * time
                command = self.supervisor.command(aim, velocity, self.now, self.now, pace)
            else:
                command = self.supervisor.tick(self.now)
            if command:
                self.commands.append(command)
                if self.connected:
                    self.head.obey(command)
            self.poses.append(self.head.pose)
            self.reasons.append(self.reason)
        return self.commands[since:]

    def report_every(self, frames):
        """Make the driver report its joints on every so many frames only."""
        self.read = lambda values: None if len(self.poses) % frames else values

    @property
    def reason(self):
        return self.supervisor.hold_reason(self.now)
