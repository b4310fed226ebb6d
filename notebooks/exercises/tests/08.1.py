from otter.test_files import test_case

OK_FORMAT = False

name = "08.1"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_angle(env):
    from helpers.course import expect
    examples = [('angle([0.4898293, 0.4207931243, -0.625352723, -0.438103156], [0.5719568778, 0.628546373, -0.4579345035, 0.2609420959])', 1.543474, (4.739711, 'Take the absolute value of the dot product.'), (0.771737, 'A quaternion holds half the angle: double it.'), (88.434569, 'Give radians.')), ('angle([-0.8960721514, 0.021645693, 0.376294987, 0.2344957274], [0.8192583858, 0.261428389, 0.190302376, 0.4735566497])', 1.986908, (4.296277, 'Take the absolute value of the dot product.'), (0.993454, 'A quaternion holds half the angle: double it.'), (113.841439, 'Give radians.')), ('angle([-0.6849164745, 0.6682319723, 0.160899434, -0.2417991446], [0.345253987, -0.3598399054, 0.8362180065, 0.2281542735])', 2.323908, (3.959277, 'Take the absolute value of the dot product.')), ('angle([0.6655641599, -0.4087598229, -0.5718372022, -0.2508823836], [0.6639222608, 0.5751468301, 0.2227258775, 0.4228552222])', 3.088258), ('angle([-0.7195032663, 0.2219442909, 0.5848553736, -0.3016620186], [-0.7423439473, -0.0366035504, 0.2670089876, 0.6134263155])', 2.101065, (4.182121, 'Take the absolute value of the dot product.'))]
    expect(env, examples)

