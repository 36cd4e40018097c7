import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge

from mlcourse_lib.grading.standard.challenges import lands

HOTEL, FLIGHTS = "hotel.csv", "flights.csv"


def answer(model, features, target, train, new):
    X = pd.get_dummies(features(train))
    asked = pd.get_dummies(features(new)).reindex(columns=X.columns, fill_value=0)
    return model.fit(X, target).predict(asked)


def with_month(table):
    return table.drop(columns=["arrival_date", "country", "price"], errors="ignore").assign(
        month=table.arrival_date.str[5:7]
    )


def winter(table):
    """1 in the middle of January, and -1 in the middle of July."""
    return np.cos(2 * np.pi * (pd.to_datetime(table.date).dt.dayofyear - 15) / 365)


@lands(1, table=HOTEL)
def the_month_alone(train, new):
    return answer(Ridge(), lambda t: with_month(t)[["month"]], train.price, train, new)


@lands(2, table=HOTEL)
def linear(train, new):
    return answer(Ridge(), with_month, train.price, train, new)


@lands(1, table=FLIGHTS)
def one_speed(train, new):
    return new.distance * train.air_time.sum() / train.distance.sum()


@lands(2, table=FLIGHTS)
def line_on_distance(train, new):
    return np.polyval(np.polyfit(train.distance, train.air_time, 1), new.distance)


@lands(3, table=FLIGHTS)
def destination_and_season(train, new):
    def features(table):
        plan = table[["dest", "origin", "carrier"]]
        return plan.assign(winter=winter(table), size=np.log(table.distance))

    return np.exp(answer(Ridge(0.1), features, np.log(train.air_time), train, new))


@lands(3, table=FLIGHTS)
def boosted_pace(train, new):
    usual = train.groupby("dest").air_time.median()

    def expected(table):
        return table.dest.map(usual).fillna(18 + table.distance / 8)

    def features(table):
        known = table[["origin", "carrier", "distance", "sched_dep_time", "wind_dir", "wind_speed"]]
        return known.assign(winter=winter(table))

    pace = np.log(train.air_time / expected(train))
    model = HistGradientBoostingRegressor(max_iter=40, max_depth=3, early_stopping=False)
    return expected(new) * np.exp(answer(model, features, pace, train, new))


@lands(2, "only known afterwards", table=FLIGHTS)
def with_the_delays(train, new):
    columns = ["distance", "dest", "dep_delay", "arr_delay"]
    return answer(Ridge(), lambda t: t[columns], train.air_time, train, new)
