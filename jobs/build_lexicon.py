"""Merge runs into a lexicon: spark-submit jobs/build_lexicon.py RUN_DIR... --output DIR"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).resolve().parents[1]))  # a checkout needs no install
    try:
        from mining.cli import build_lexicon_command
    except ModuleNotFoundError as error:
        sys.exit(f'error: {error} in {sys.executable}: pip install ".[mining]"')
    sys.exit(build_lexicon_command())
