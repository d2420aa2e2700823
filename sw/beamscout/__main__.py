"""``python -m beamscout``."""

from beamscout.cli import main

raise SystemExit(main())
