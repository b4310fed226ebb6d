from .fitness import CHECKS as CHECKS
from .hints import expect as expect
from .hints import run as run
from .verdicts import Check as Check
from .verdicts import is_fit as is_fit
from .verdicts import run_check as run_check
