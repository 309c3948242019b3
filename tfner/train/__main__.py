import sys

from tfner.cli import main

raise SystemExit(main(["train", *sys.argv[1:]]))
