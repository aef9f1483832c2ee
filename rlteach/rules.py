"""The update rules in one place. Each is plain Python, and is the very code that `run` uses."""

from rlteach.agents import ActiveADP, AdaptiveCritic
from rlteach.agents.lms import lms_update
from rlteach.agents.parts import (
    Model,
    gradient_update,
    linear,
    net,
    optimistic,
    reinforce,
    td_lambda_update,
)
from rlteach.agents.q_learning import q_update
from rlteach.agents.sarsa import sarsa_update
from rlteach.agents.stones import stone_update
from rlteach.agents.td import td_update

# These are methods, as they need an agent's or a model's tables.
update_model, expected = Model.count, Model.expected
bellman_backup, optimistic_backup = ActiveADP.bellman_backup, ActiveADP.optimistic_backup
reinforcement = AdaptiveCritic.learn

__all__ = [
    "bellman_backup",
    "expected",
    "gradient_update",
    "linear",
    "lms_update",
    "net",
    "optimistic",
    "optimistic_backup",
    "q_update",
    "reinforce",
    "reinforcement",
    "sarsa_update",
    "stone_update",
    "td_lambda_update",
    "td_update",
    "update_model",
]
