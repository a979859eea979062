"""The builds of bubblewrap that this host has, and what to do if none can make a sandbox."""

import os
import shutil
from pathlib import Path

LOAD_APPARMOR_PROFILE = (
    "sudo apt-get install -y bubblewrap apparmor-profiles",
    "sudo install -m 0644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/",
    "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict",
)
REMEDY = "\n".join(
    [
        "On Ubuntu 24.04, install the distribution's bubblewrap and load its AppArmor profile:",
        *(f"  {command}" for command in LOAD_APPARMOR_PROFILE),
        "Other remedies: allow user namespaces to all programs (on Ubuntu, "
        "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; in a container, `--privileged`); "
        "install your distribution's bubblewrap; or accept having no sandbox with --diag-backend=process.",
    ]
)


def host_bubblewraps() -> list[str]:
    """Return the PATH's bubblewrap and the distribution's, to try where ours is denied namespaces.

    An AppArmor profile goes by a program's path, so it covers neither ours nor a conda environment's.
    """
    found = filter(None, [shutil.which("bwrap"), shutil.which("bwrap", path=os.defpath)])
    return list(dict.fromkeys(str(Path(program).resolve()) for program in found))
