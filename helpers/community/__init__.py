"""A simulated online community (Merlo 2023; Park et al. 2022)."""

from typing import TYPE_CHECKING

from helpers import moved
from helpers.community.forum import CONDUCTS, Community, Forum, Member, Message
from helpers.community.interviews import CHANGE, ENJOYMENT, TRUE_TO_THE_LOG, interview_members
from helpers.community.measures import measure_threads, nearness_to_parent, peoples_threads, threads_of
from helpers.community.members import open_forum, write_members
from helpers.community.moderator import check_messages, check_rules, read_comments
from helpers.community.rounds import (
    ANSWER,
    OPINION,
    answer_someone,
    comment_on_post,
    comment_round,
    mirror_posts,
    post_round,
    reflect,
)
from helpers.community.stances import label_stances
from helpers.community.views import feed, page, page_link, plot_activity
from helpers.community.what_ifs import UNCHANGED, paired_effects, play_branches

if TYPE_CHECKING:
    from helpers.guided.community import describe, found
    from helpers.guided.community_phases import comment_phase, posting_phase

__all__ = [
    "ANSWER",
    "CHANGE",
    "CONDUCTS",
    "ENJOYMENT",
    "OPINION",
    "TRUE_TO_THE_LOG",
    "UNCHANGED",
    "Community",
    "Forum",
    "Member",
    "Message",
    "answer_someone",
    "check_messages",
    "check_rules",
    "comment_on_post",
    "comment_phase",
    "comment_round",
    "describe",
    "feed",
    "found",
    "interview_members",
    "label_stances",
    "measure_threads",
    "mirror_posts",
    "nearness_to_parent",
    "open_forum",
    "page",
    "page_link",
    "paired_effects",
    "peoples_threads",
    "play_branches",
    "plot_activity",
    "post_round",
    "posting_phase",
    "read_comments",
    "reflect",
    "threads_of",
    "write_members",
]

__getattr__ = moved.names(
    __name__,
    describe="helpers.guided.community",
    found="helpers.guided.community",
    comment_phase="helpers.guided.community_phases",
    posting_phase="helpers.guided.community_phases",
)
