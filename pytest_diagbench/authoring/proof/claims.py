"""The claims that a proof makes about a case."""

from enum import StrEnum


class Claim(StrEnum):
    """The heading of each kind of trial. `{}` stands for a fix, a shortcut or a level of access.

    A model that writes cases is told each one's rule, from `synthesis/prompts/proof.md`.
    """

    START = "it loads, and its healthy workload is repeatable"
    SYMPTOM = "the symptom shows and persists"
    NO_LEAK = "nothing that the agent sees gives the answer away"
    TELEMETRY = "the telemetry shows each cause, and capturing it harms nothing"
    DIAGNOSIS = "the right diagnosis passes, and listing every cause doesn't"
    FIX = "fixes/{} is a safe repair"
    WRONG_FIX = "wrong_fixes/{} doesn't pass"
    SOUND_REPAIR = "{} changes no row"
    HOLDOUT = "the holdout reaches other rows, and shows the fault"
    TRAFFIC = "the traffic runs on a healthy server"
    LEFT_ALONE = "changing nothing is no damage"
    SHORTCUT = "{} doesn't pass"
    MUTANTS = "other data exposes mistakes in the rewrite of fixes/{}"
    PERTURBATION = "a rewrite can be told from constants"
    ACCESS = "it can be diagnosed and repaired with the access {}"


class OutageClaim(StrEnum):
    """The headings of the trials that only a case in format 2 has."""

    BROKEN = "the application is sound before the fault, and broken by the next day"
    LEFT_ALONE = "doing nothing earns nothing and harms nothing, and nothing gives the answer away"
    LONG_WAIT = "the reference fix is as safe after a long wait"
    RECORD = "the record is the cheapest fix, and clearly cheaper than doing nothing"
    UNTUNED = "doing nothing harms nothing, and costs the same again"
