ARG BASE=python:3.13.9-slim-trixie
FROM ${BASE}

COPY requirements-postgres.txt /tmp/
RUN python -m venv /opt/fivefold \
    && /opt/fivefold/bin/pip install --no-cache-dir --require-hashes -r /tmp/requirements-postgres.txt

COPY . /tmp/source
RUN /opt/fivefold/bin/pip install --no-cache-dir --no-deps /tmp/source \
    && rm -r /tmp/source /tmp/requirements-postgres.txt \
    && install -d -o 10001 -g 10001 /data

ENV PATH=/opt/fivefold/bin:$PATH FIVEFOLD_DATA_DIR=/data FIVEFOLD_IN_A_CONTAINER=true
USER 10001:10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=5); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["fivefold", "serve", "--host", "0.0.0.0"]
