"""Rebuild lesson 09's table of flights, with its gaps and oddities left in."""

import pandas as pd

from extract_challenges import flights, flights_with_weather
from mlcourse_lib.datasets.dataset import FILES

PLAN = ["date", "sched_dep_time", "carrier", "origin", "dest", "distance"]
WEATHER = ["temp", "humid", "wind_speed", "wind_gust", "precip", "pressure", "visib"]


def main() -> None:
    table = flights_with_weather().drop(index=pd.concat(flights()).index)  # None of the project's.
    table = table.sample(24_000, random_state=0).sort_values(PLAN, kind="stable")
    table[[*PLAN, *WEATHER, "dep_delay", "arr_delay"]].to_csv(
        FILES / "departures.zip",
        index=False,
        lineterminator="\n",
        compression={"method": "zip", "archive_name": "departures.csv"},
    )


if __name__ == "__main__":
    main()
