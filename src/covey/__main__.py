"""`python -m covey` is the `covey` command."""

import sys

from covey.cli.main import main

sys.exit(main())
