"""For teaching: the model check, and assignments that otter-grader builds and marks."""

import lazy_loader

# __init__.pyi lists the names. Each is imported on first use, so that an exercise's check starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
