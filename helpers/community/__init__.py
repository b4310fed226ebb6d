"""A simulated online community (Merlo 2023; Park et al. 2022)."""

from typing import TYPE_CHECKING

from helpers import moved
from helpers.community.forum import CONDUCTS, Community, Forum, Member, Message
from helpers.community.members import open_forum, write_members
from helpers.community.rounds import answer_someone, comment_on_post, comment_round, mirror_posts, post_round, reflect

if TYPE_CHECKING:
    from helpers.guided.community import describe, found
    from helpers.guided.community_phases import comment_phase, posting_phase

__all__ = [
    "CONDUCTS",
    "Community",
    "Forum",
    "Member",
    "Message",
    "answer_someone",
    "comment_on_post",
    "comment_phase",
    "comment_round",
    "describe",
    "found",
    "mirror_posts",
    "open_forum",
    "post_round",
    "posting_phase",
    "reflect",
    "write_members",
]

__getattr__ = moved.names(
    __name__,
    describe="helpers.guided.community",
    found="helpers.guided.community",
    comment_phase="helpers.guided.community_phases",
    posting_phase="helpers.guided.community_phases",
)
