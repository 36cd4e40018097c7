# Grading on a Mac, on Windows, or wherever Landlock is missing. `mlcourse container grade 01`
# builds and runs this. The image holds the package alone: the course is mounted when it runs.
# Its Python is 3.13, as on Colab, so that it reads all the syntax that students write there.
FROM debian:trixie-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3 python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/mlcourse
ENV PATH=/opt/mlcourse/bin:/usr/sbin:/usr/bin:/sbin:/bin

# The dependencies come first, so that a change to the package does not install them again.
# Students' code runs in a root of hard links, which take no room if they are in the same layer.
COPY pyproject.toml /src/
RUN pip install --no-cache-dir uv \
    && uv pip install --no-cache --compile-bytecode --python /opt/mlcourse \
        -r /src/pyproject.toml --extra teach \
    && mkdir -p /var/lib/mlcourse/opt-mlcourse/opt/mlcourse \
    && cp -al /opt/mlcourse/lib /var/lib/mlcourse/opt-mlcourse/opt/mlcourse/

COPY README.md Containerfile /src/
COPY mlcourse_lib /src/mlcourse_lib
RUN uv pip install --no-cache --python /opt/mlcourse --no-deps /src \
    && python -m compileall -q /opt/mlcourse/lib/python3.13/site-packages/mlcourse_lib \
    && python -m mlcourse_lib.grading.run.linux.jail

WORKDIR /course
ENTRYPOINT ["mlcourse"]
