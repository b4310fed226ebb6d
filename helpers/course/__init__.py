"""For teaching: the model check, the exercises and their grading."""
