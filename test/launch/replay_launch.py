"""replay.launch.py in lock step, in real time and looping."""

import unittest

import launch_testing
from including import description, session
from samples import walk, write_video

from gaze_active_sampling import GazeSampler, msg
from gaze_active_sampling.media.recording import open_recording
from gaze_active_sampling.nodes.support.inputs import profile

VIDEO = write_video(session.folder / 'a walk.mp4', walk(80))
# Before the launch starts, since it ends with the recording whether or not the test has finished.
EXPECTED = list(map(GazeSampler(seed=3).process, open_recording(VIDEO)))


@launch_testing.parametrize('way', ['lockstep', 'real_time', 'loop'])
def generate_test_description(way):
    gazes = session.record(msg.Gaze, f'/{way}/gaze', profile(1000, kept=way == 'lockstep'))
    options = {
        'lockstep': {'lockstep': 'true'},
        'real_time': {},
        'loop': {'loop': 'true', 'rate': 4},
    }
    launch = description('replay.launch.py', input=VIDEO, namespace=way, seed=3, **options[way])
    return launch, {'gazes': gazes}


class TestReplay(unittest.TestCase):
    def test_it_plays_the_whole_recording_and_commands_nothing(self, way, gazes):
        if way == 'loop':
            session.wait(lambda: gazes and gazes[-1].info.resets >= 2)
            assert not session.node.count_publishers(f'/{way}/joint_trajectory')
        else:
            session.wait(lambda: gazes and gazes[-1].info.stamp == EXPECTED[-1].info.stamp)
        if way == 'lockstep':
            assert [(g.x, g.y) for g in gazes] == [(g.x, g.y) for g in EXPECTED]
        assert not any(gaze.commanded for gaze in gazes)


@launch_testing.post_shutdown_test()
class TestExit(unittest.TestCase):
    def test_every_node_exits_cleanly(self, proc_info):
        launch_testing.asserts.assertExitCodes(proc_info)
