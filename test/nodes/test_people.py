"""`people`, `events` and `attend`, with `faces` switched while the nodes run."""

from gaze_active_sampling.srv import Attend

from gaze_active_sampling import msg
from gaze_active_sampling.sim.scenes import open_scene
from harness.robot import Robot, set_parameter, towards


def attend(session, person):
    return session.call(Attend, 'attend', Attend.Request(id=person))


def test_a_person_arrives_is_attended_and_yields_to_look_at(session):
    face = open_scene(None).face
    head = {'input': '', 'image_size': [320, 240], 'frame_rate': 15}
    robot = Robot(session, head, directed_time=1)
    people = session.record(msg.People, 'people')
    assert 'faces is false' in attend(session, 1).message
    assert session.node.count_subscribers('image_raw') == 1

    assert set_parameter(session, 'eyeball_controller', 'faces', True).successful
    session.wait(lambda: robot.send('look_at', towards(*face)) or (people and people[-1].people))
    person = min(people[-1].people, key=lambda each: abs(each.pan - face[0]))
    assert abs(person.pan - face[0]) < 0.1
    arrival = msg.Event.PERSON_ARRIVED, person.id
    session.wait(lambda: arrival in [(event.kind, event.person) for event in robot.events])

    refusal = attend(session, 999)
    assert not refusal.success
    assert 'nobody has the id 999' in refusal.message
    assert attend(session, person.id).success
    session.wait(lambda: [each.attended for each in people[-100:]] == [person.id] * 100)
    robot.send('look_at', towards(face[0] + 0.3, 0))
    session.wait(lambda: robot.gazes[-1].mode == msg.Gaze.DIRECTED)
    robot.rests_at(face, within=0.05)
    assert attend(session, 0).success

    assert set_parameter(session, 'surprise', 'faces', False).successful
    session.wait(lambda: session.node.count_subscribers('image_raw') == 1)
    departure = msg.Event.PERSON_LEFT, person.id
    session.wait(lambda: departure in [(event.kind, event.person) for event in robot.events])
