"""A simulated online community (Merlo 2023; Park et al. 2022)."""

from helpers.community.comments import read_comments
from helpers.community.discrimination import guessing_page, phrases, told_apart
from helpers.community.forum import CONDUCTS, ORDERS, Community, Forum, Member, Message
from helpers.community.interviews import CHANGE, ENJOYMENT, TRUE_TO_THE_LOG, interview_members
from helpers.community.measures import measure_threads, nearness_to_parent, peoples_threads, threads_of
from helpers.community.moderator import check_messages, check_rules
from helpers.community.real_threads import RealThread, read_threads
from helpers.community.stances import label_stances
from helpers.community.views import feed, page, page_link, plot_activity
from helpers.community.what_ifs import UNCHANGED, paired_effects
