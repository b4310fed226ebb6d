"""For teaching: the model check, the exercises and their grading."""

from typing import TYPE_CHECKING

from helpers import moved

if TYPE_CHECKING:
    from helpers.course.fitness import CHECKS
    from helpers.course.verdicts import Check, is_fit, run_check

__all__ = ["CHECKS", "Check", "is_fit", "run_check"]

# Imported on first use, so that an exercise's check starts at once.
__getattr__ = moved.names(
    __name__,
    CHECKS="helpers.course.fitness",
    Check="helpers.course.verdicts",
    is_fit="helpers.course.verdicts",
    run_check="helpers.course.verdicts",
)
