from otter.test_files import test_case

OK_FORMAT = False

name = "01.4"
points = 1
all_or_nothing = True

@test_case(points=None, hidden=False)
def test_remember(env):
    from helpers.course import expect
    examples = [("remember([{'text': 'cold tea', 'accessed': 46, 'importance': 9, 'vector': [2.64, 1.72]}], 'fog', 89, len, lambda text: [2.39, 2.29])", [{'text': 'cold tea', 'accessed': 46, 'importance': 9, 'vector': [2.64, 1.72]}, {'text': 'fog', 'accessed': 89, 'importance': 3, 'vector': [2.39, 2.29]}], ([{'text': 'fog', 'accessed': 89, 'importance': 3, 'vector': [2.39, 2.29]}], 'Keep the earlier memories.'), ([{'text': 'cold tea', 'accessed': 46, 'importance': 9, 'vector': [2.64, 1.72]}, {'text': 'fog', 'accessed': 0, 'importance': 3, 'vector': [2.39, 2.29]}], 'The new memory was accessed at `step`.'), ([{'text': 'cold tea', 'accessed': 46, 'importance': 9, 'vector': [2.64, 1.72]}, {'text': 'fog', 'accessed': 89, 'importance': 5, 'vector': [2.39, 2.29]}], 'Its importance comes from `rate(text)`.')), ("remember([{'text': 'wet stairs', 'accessed': 13, 'importance': 2, 'vector': [0.73, 1.33]}, {'text': 'heavy rain', 'accessed': 9, 'importance': 5, 'vector': [0.23, 2.37]}], 'a knock', 86, len, lambda text: [-0.5, -0.66])", [{'text': 'wet stairs', 'accessed': 13, 'importance': 2, 'vector': [0.73, 1.33]}, {'text': 'heavy rain', 'accessed': 9, 'importance': 5, 'vector': [0.23, 2.37]}, {'text': 'a knock', 'accessed': 86, 'importance': 7, 'vector': [-0.5, -0.66]}], ([{'text': 'a knock', 'accessed': 86, 'importance': 7, 'vector': [-0.5, -0.66]}], 'Keep the earlier memories.'), ([{'text': 'wet stairs', 'accessed': 13, 'importance': 2, 'vector': [0.73, 1.33]}, {'text': 'heavy rain', 'accessed': 9, 'importance': 5, 'vector': [0.23, 2.37]}, {'text': 'a knock', 'accessed': 0, 'importance': 7, 'vector': [-0.5, -0.66]}], 'The new memory was accessed at `step`.'), ([{'text': 'wet stairs', 'accessed': 13, 'importance': 2, 'vector': [0.73, 1.33]}, {'text': 'heavy rain', 'accessed': 9, 'importance': 5, 'vector': [0.23, 2.37]}, {'text': 'a knock', 'accessed': 86, 'importance': 5, 'vector': [-0.5, -0.66]}], 'Its importance comes from `rate(text)`.'))]
    expect(env, examples)

@test_case(points=None, hidden=False)
def test_chat(env):
    from helpers.course import run
    memories = [{'text': 'The stairs were wet.', 'accessed': 9, 'importance': 2, 'vector': [1.0, 0.0]}, {'text': 'My son rang.', 'accessed': 3, 'importance': 4, 'vector': [0.0, 1.0]}]
    reply = run(env, "chat(memories, 'Any news?', lambda text: [0.1, 0.9], str.upper)", memories=memories)
    first, best = (memory['text'].upper() for memory in memories)
    assert isinstance(reply, str) and reply.isupper(), 'Return what `write` gives for your prompt.'
    assert first not in reply or best not in reply, 'All memories are in the prompt. Retrieve only the best.'
    assert first not in reply, 'Retrieve the memory that fits the question.'
    assert best in reply, 'The retrieved memory is not in the prompt.'
    assert 'ANY NEWS?' in reply, 'The question is not in the prompt.'

