"""The two ways in which mining goes wrong."""


class MiningError(Exception):
    """Trying again will not help. The message names the cause and, where there is one, the fix."""


class TransientError(MiningError):
    """A fault of the network or a server, worth another try after at least `wait` seconds."""

    def __init__(self, message: str, wait: float = 0.0) -> None:
        super().__init__(message)
        self.wait = wait
