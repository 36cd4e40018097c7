"""A table as it comes: with text, dates and gaps, for pandas."""

from typing import TYPE_CHECKING

from .dataset import FILES

if TYPE_CHECKING:
    import pandas as pd


def load_departures() -> "pd.DataFrame":
    """24,000 flights that were due to leave New York in 2013, in time order.

    sched_dep_time is a clock time (1530 is half past three), and distance is in miles. The weather
    is the origin's, in that hour: temp (°F), humid (%), wind_speed and wind_gust (mph), precip
    (inches), pressure (millibars) and visib (miles). dep_delay and arr_delay are in minutes.
    """
    import pandas as pd  # Slow to import, and most notebooks never need it.

    return pd.read_csv(FILES / "departures.zip", parse_dates=["date"])
