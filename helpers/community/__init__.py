"""A simulated online community (Merlo 2023; Park et al. 2022)."""

from helpers.community.forum import Community, Forum, Member, Message, describe, found
from helpers.community.phases import comment_phase, posting_phase

__all__ = ["Community", "Forum", "Member", "Message", "comment_phase", "describe", "found", "posting_phase"]
