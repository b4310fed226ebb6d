"""The guided recipes, in which code opens the model's replies and makes some of its decisions.

They are a control, and they get usable behaviour from models under 2B. notebooks/guided runs them. Recordings depend
on their wording, their control flow and the order of their dice, so they do not change.
"""
