"""Keeping secrets out of a stored episode."""

import json
import os
from collections.abc import Mapping, Sequence

from pytest_diagbench.episode.telemetry.capture import TELEMETRY_FOLDER
from pytest_diagbench.redaction.redactor import Data, Redactor, redactor_for
from pytest_diagbench.redaction.variables import secrets_of
from pytest_diagbench.results.store.record import ScoreDetail


def redacted(data: Data, secrets: Sequence[str]) -> Data:
    """Return JSON-like data without `secrets`, nor those that the environment has gained since."""
    return redactor_for({*secrets, *secrets_of(os.environ)}).data(data)


def redacted_episode(
    detail: ScoreDetail, files: Mapping[str, str], secrets: Sequence[str]
) -> tuple[ScoreDetail, dict[str, str]]:
    """Return an episode's detail and files without the secrets.

    The case's own text and the telemetry never met the environment, and stay as they are.
    """
    data = detail.model_dump(mode="json")
    own = {name: data.pop(name) for name in ("ticket", "ground_truth")}
    telemetry = {name: text for name, text in files.items() if name.startswith(TELEMETRY_FOLDER)}
    ordinary = "\n".join([json.dumps(own), detail.episode.case, *telemetry.values()])
    redactor = Redactor({*secrets, *secrets_of(os.environ)}, ordinary)
    clean = Redactor(()).data(telemetry) | {
        name: redactor.document(text) if name.endswith(".json") else redactor.data(text)
        for name, text in files.items()
        if name not in telemetry
    }
    data = redactor.data(data) | own
    if grounds := detail.grounds:
        changed = (name for name in grounds.submitted if name in files and clean[name] != files[name])
        data["grounds"]["redacted"] = sorted({*grounds.redacted, *changed})
    return ScoreDetail.model_validate(data), clean
