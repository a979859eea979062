"""The one error hierarchy. Whose fault an error is decides what becomes of the episode."""


class DiagbenchError(Exception):
    """A failure that is not the agent's doing. It is reported as an error and never becomes a score."""


class UsageError(DiagbenchError):
    """A request of the user's that can't be carried out. The message holds the remedy."""


class CaseError(DiagbenchError):
    """A case that is malformed or doesn't behave as it declares. The message names the file."""


class BaseDatabaseError(CaseError):
    """A base database that doesn't load, so that no case which starts from it will."""


class HarnessError(DiagbenchError):
    """A failure of a server, sandbox or download of ours."""


class UnwritableCache(HarnessError):
    """A cache that can't be written. No other backend is tried, since none would fare better."""


class Unsupported(HarnessError):
    """A need of a case's that the backend or the oracle can't meet. The item is skipped, for this reason."""


class ProviderError(DiagbenchError):
    """A failure to reach the model's provider, or its refusal of a request for reasons of its own."""


class CostCapped(DiagbenchError):
    """The cost cap, reached before an episode ended. The episode is skipped: its agent had no fair try."""
