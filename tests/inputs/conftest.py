from pathlib import Path

# The folders are the tests' inputs, and no cases for this run.
collect_ignore = [path.name for path in Path(__file__).parent.iterdir() if path.is_dir()]
