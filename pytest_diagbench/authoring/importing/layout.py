"""The names of a sample's files: as DiagDBench's pipelines write them, and then as its archives have them."""

INDEX = "key_information.json"
CONFIG = ("config.json",)
TICKET = ("user_phenomenon_description.txt", "user_issue_description.txt")
INIT = ("initialization_workload.sql",)
WORKLOAD = ("verified_workload.sql", "anomaly_verified_workload.sql")
MODIFICATION = ("data_modification.sql",)
INJECTOR = ("anomaly_inject.sh",)
DESCRIPTION = ("anomaly_description.json", "anomaly_definition.json")
ENCRYPTED = ".inject_entry"

MARKS = frozenset({*TICKET, *INIT, *WORKLOAD, *MODIFICATION, *INJECTOR, *DESCRIPTION})
"""Any of these makes a folder a sample, so that one which lacks the others is reported."""
WANTED = frozenset({*MARKS, *CONFIG, INDEX})
