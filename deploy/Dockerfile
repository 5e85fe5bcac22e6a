# From the project's root: docker build --file deploy/Dockerfile --tag parlour .
FROM python:3.11-slim-trixie AS build
COPY . /source
RUN python -m venv /opt/parlour \
    && /opt/parlour/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[postgres,engine]'

FROM python:3.11-slim-trixie
# For `parlour backup`. It must have the major version of the PostgreSQL in compose.yaml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --home-dir /data parlour \
    && install --directory --owner parlour --group parlour --mode 700 /data
COPY --from=build /opt/parlour /opt/parlour
# The compiled engine is kept with the data, since the code's own folder cannot be written to.
ENV PATH=/opt/parlour/bin:$PATH PARLOUR_DATA_DIR=/data NUMBA_CACHE_DIR=/data/compiled PYTHONUNBUFFERED=1
USER parlour
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["python", "-c", "import http.client as h, sys; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
CMD ["parlour", "serve", "--host", "0.0.0.0", "--port", "8000"]
