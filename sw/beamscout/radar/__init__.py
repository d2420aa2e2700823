"""From a sweep's echoes to detections and candidate beams."""

from beamscout.radar.chain import Sweep, sense
from beamscout.radar.merge import Detection

__all__ = ["Detection", "Sweep", "sense"]
