import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge

from mlcourse_lib.grading.verification.challenges import lands

HOTEL, FLIGHTS = "hotel.csv", "flights.csv"


def answer(model, features, target, train, new):
    X = pd.get_dummies(features(train))
    asked = pd.get_dummies(features(new)).reindex(columns=X.columns, fill_value=0)
    return model.fit(X, target).predict(asked)


@lands(1, table=HOTEL)
def the_usual_price(train, new):
    return answer(Ridge(), lambda t: t[["usual_price"]], train.price, train, new)


@lands(2, table=HOTEL)
def linear(train, new):
    return answer(Ridge(), lambda t: t[new.columns[1:]], train.price, train, new)


@lands(1, table=FLIGHTS)
def one_speed(train, new):
    return new.distance * train.air_time.sum() / train.distance.sum()


@lands(2, table=FLIGHTS)
def line_on_distance(train, new):
    return np.polyval(np.polyfit(train.distance, train.air_time, 1), new.distance)


@lands(3, table=FLIGHTS)
def destination_and_month(train, new):
    def features(table):
        return table[["dest", "origin"]].assign(
            month=table.date.str[5:7], size=np.log(table.distance)
        )

    return np.exp(answer(Ridge(0.1), features, np.log(train.air_time), train, new))


@lands(3, table=FLIGHTS)
def boosted_pace(train, new):
    usual = train.groupby("dest").air_time.median()

    def expected(table):
        return table.dest.map(usual).fillna(18 + table.distance / 8)

    def features(table):
        known = table.drop(columns=["dest", "dep_delay", "arr_delay", "air_time"], errors="ignore")
        return known.assign(date=pd.to_datetime(table.date).dt.dayofyear, usual=expected(table))

    pace = np.log(train.air_time / expected(train))
    model = HistGradientBoostingRegressor(early_stopping=False)
    return expected(new) * np.exp(answer(model, features, pace, train, new))


@lands(2, "only known afterwards", table=FLIGHTS)
def with_the_delays(train, new):
    columns = ["distance", "dest", "dep_delay", "arr_delay"]
    return answer(Ridge(), lambda t: t[columns], train.air_time, train, new)
