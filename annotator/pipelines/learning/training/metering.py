"""The time, energy and CO2 that a piece of work takes."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def metered(record: dict[str, Any]) -> Iterator[None]:
    logging.getLogger("codecarbon").disabled = True
    from codecarbon import OfflineEmissionsTracker

    tracker = OfflineEmissionsTracker(
        # With no country, CodeCarbon takes the world's average.
        country_iso_code=os.environ.get("PATHWAYS_COUNTRY") or "WORLD",
        tracking_mode="process",
        output_methods=[],
        allow_multiple_runs=True,
    )
    tracker.start()
    started = time.monotonic()
    try:
        yield
    finally:
        record["seconds"] = round(time.monotonic() - started, 2)
        record["co2_kg"] = tracker.stop()
    measured = getattr(tracker, "final_emissions_data", None)
    record["energy_kwh"] = measured and measured.energy_consumed
