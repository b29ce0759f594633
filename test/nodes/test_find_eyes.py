"""The eye_search node: its service, its stream, and both at once."""

import math

import cv2
import numpy as np
import pytest
from gaze_active_sampling.srv import FindEyes
from rig import Camera, image
from sensor_msgs.msg import Image

from gaze_active_sampling import EyeSearch, msg
from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.sim.scenes import open_scene
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters


@pytest.fixture(scope='module')
def portrait():
    """A 640×480 view whose centre lies between the eyes of the demo scene's portrait."""
    scene = open_scene(None)
    head = VirtualHead(scene, VirtualHeadParameters(start_pose=scene.face), LimitParameters())
    head.advance(0)
    return head.picture()


def find(session, message):
    return session.call(FindEyes, 'find_eyes', FindEyes.Request(image=message))


def off_centre(face):
    return math.dist(((face.left.x + face.right.x) / 2, face.left.y), (319.5, 239.5))


def test_the_service_gives_the_librarys_answer_for_every_kind_of_encoding(session, portrait):
    session.start('eye_search')
    grey = cv2.cvtColor(portrait, cv2.COLOR_BGR2GRAY)
    luma = np.vstack([grey, np.full((240, 640), 128, np.uint8)])
    planar = image(luma, 'nv12')
    planar.height = 480
    requests = [
        (portrait, image(portrait, padding=5)),
        (portrait, image(portrait[..., ::-1], 'rgb8')),
        (portrait, image(cv2.cvtColor(portrait, cv2.COLOR_BGR2BGRA), 'bgra8')),
        (grey, image(grey, '8UC1')),
        (grey, image(np.dstack([grey, grey * 0]), 'yuyv')),
        (grey, image((grey.astype(np.uint16) << 8).astype('>u2'), 'mono16')),
        (grey, image(grey.astype(np.uint16) << 2, 'mono16', padding=4)),
        (grey, image(grey / np.float32(255), '32FC1')),
        (grey, planar),
    ]
    search = EyeSearch()
    for picture, request in requests:
        response, expected = find(session, request), search.find(picture)
        assert response.success, response.message
        found = [
            ((f.left.x, f.left.y), (f.right.x, f.right.y), f.confidence) for f in response.faces
        ]
        assert found == [(face.left, face.right, face.confidence) for face in expected]
        assert off_centre(response.faces[0]) < 5


def test_bad_requests_get_a_reason_and_the_node_goes_on(session):
    session.start('eye_search')
    blank = np.zeros((60, 80), np.uint8)
    short, huge = image(blank), image(blank)
    short.height, huge.width, huge.height = 61, 30000, 30000
    for request, words in (
        (Image(), '0x0'),
        (short, 'truncated'),
        (image(blank, 'x'), "encoding 'x'"),
        (huge, 'limit'),
    ):
        response = find(session, request)
        assert not response.success
        assert words in response.message
    response = find(session, image(blank))
    assert response.success
    assert not response.faces


def test_requests_and_the_stream_do_not_starve_each_other(session, portrait):
    session.start_stages(faces=True)
    camera, eyes = Camera(session).connect(), session.record(msg.Eyes, 'eyes')
    client = session.node.create_client(FindEyes, 'find_eyes')
    session.wait(client.service_is_ready)
    frame, request = image(portrait), FindEyes.Request(image=image(portrait))
    waiting, answers = [], []

    def flood():
        answers.extend(call.result() for call in waiting if call.done())
        waiting[:] = [call for call in waiting if not call.done()]
        waiting.extend(client.call_async(request) for _ in range(3 - len(waiting)))
        camera.ask(frame)
        return len(answers) > 15 and sum(bool(message.faces) for message in eyes) > 15

    session.wait(flood, 120)
    assert all(off_centre(answer.faces[0]) < 5 for answer in answers)
    assert off_centre([message for message in eyes if message.faces][-1].faces[0]) < 5
