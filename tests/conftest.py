import os

# Tests run side by side, and threads competing for the same cores slow them all.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Messages then spell our command alike, however pytest was started.
os.environ["MLCOURSE_COMMAND"] = "mlcourse"
