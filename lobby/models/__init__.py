"""What is stored. Only `lobby.actions` changes a game, apart from downtime refunds and jobs' claims."""

from .evaluations import PositionEvaluation
from .extensions import JobRun, TopicChange
from .games import (
    UNFINISHED,
    AbortCause,
    ChatMode,
    Game,
    GameOptions,
    GameQuerySet,
    Message,
    Move,
    Offer,
    OfferResult,
    Opponent,
    Review,
    Seat,
    Status,
)
from .ids import ID_ALPHABET, ID_LENGTH, is_id, new_id
from .mail import MailSettings, QueuedMail
from .moderation import Decision, DecisionLink, Measure, Report, Sanction, Switches
from .names import ForbiddenName
from .notices import StoredNotice
from .players import (
    NAME_LENGTH,
    PRESENT_FOR,
    SEEK_TIMEOUT,
    Block,
    Erasure,
    Player,
    RatingChange,
    Seek,
    Standing,
)
from .sent_forms import KEEP_SENT_FORMS, SentForm
from .site import Attendance, DailyCount, Heartbeat, Lock, Process, Subscription

__all__ = [
    "ID_ALPHABET",
    "ID_LENGTH",
    "KEEP_SENT_FORMS",
    "NAME_LENGTH",
    "PRESENT_FOR",
    "SEEK_TIMEOUT",
    "UNFINISHED",
    "AbortCause",
    "Attendance",
    "Block",
    "ChatMode",
    "DailyCount",
    "Decision",
    "DecisionLink",
    "Erasure",
    "ForbiddenName",
    "Game",
    "GameOptions",
    "GameQuerySet",
    "Heartbeat",
    "JobRun",
    "Lock",
    "MailSettings",
    "Measure",
    "Message",
    "Move",
    "Offer",
    "OfferResult",
    "Opponent",
    "Player",
    "PositionEvaluation",
    "Process",
    "QueuedMail",
    "RatingChange",
    "Report",
    "Review",
    "Sanction",
    "Seat",
    "Seek",
    "SentForm",
    "Standing",
    "Status",
    "StoredNotice",
    "Subscription",
    "Switches",
    "TopicChange",
    "is_id",
    "new_id",
]
