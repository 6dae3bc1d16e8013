"""From a word's hidden state to its scores."""

import torch
from torch import Tensor, nn


class RegressionHead(nn.Module):
    """The two-layer regression of Rudinger et al. 2018 (section 4.3), with an event output.

    Each scale adds its own output to a shared one, so small data sets start from what the large
    ones teach.
    """

    def __init__(self, *, width: int, scales: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, width // 2)
        self.shared = nn.Linear(width // 2, 1)
        self.own = nn.Linear(width // 2, scales)
        self.event = nn.Linear(width // 2, 1)
        self.hints: nn.Module | None = None  # set only while distilling
        nn.init.zeros_(self.own.weight)
        nn.init.zeros_(self.own.bias)

    def forward(self, states: Tensor) -> Tensor:
        """(..., width) -> (..., outputs): scores, any hints, and the logit of being an event."""
        hidden = torch.relu(self.hidden(states))
        hints = [] if self.hints is None else [self.hints(states)]
        return torch.cat([self.shared(hidden) + self.own(hidden), *hints, self.event(hidden)], -1)
