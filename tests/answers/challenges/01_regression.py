import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from mlcourse_lib.grading.standard.challenges import lands


def log_line(train):
    return np.polyfit(np.log(train.carat), np.log(train.price), 1)


@lands(1)
def log_price_on_carat(train, new):
    return np.exp(np.polyval(np.polyfit(train.carat, np.log(train.price), 1), new.carat))


@lands(2)
def power_law(train, new):
    return np.exp(np.polyval(log_line(train), np.log(new.carat)))


@lands(2)
def median_at_each_size(train, new):
    typical = train.groupby(train.carat.round(1)).price.median()
    return np.interp(new.carat, typical.index, typical)


@lands(3)
def encoded_grades(train, new):
    columns = make_column_transformer(
        (FunctionTransformer(np.log), ["carat"]),
        (OneHotEncoder(handle_unknown="ignore"), ["color", "clarity"]),
    )
    model = make_pipeline(columns, LinearRegression()).fit(train, np.log(train.price))
    return pd.Series(np.exp(model.predict(new)))


@lands(1, "prices are negative")
def line_in_dollars(train, new):
    return np.polyval(np.polyfit(train.carat, train.price, 1), new.carat)


@lands(0, "convert back")
def left_in_logs(train, new):
    return np.polyval(log_line(train), np.log(new.carat))


@lands(1, "other new rows")
def scaled_by_the_new_rows(train, new):
    def standard(x):
        return (x - x.mean()) / x.std()

    line = np.polyfit(standard(np.log(train.carat)), np.log(train.price), 1)
    return np.exp(np.polyval(line, standard(np.log(new.carat))))


@lands(0, "do not come from")
def numbers_typed_in(train, new):
    return np.exp(8.45) * new.carat**1.68
