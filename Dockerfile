FROM python:3.11-slim-trixie

# curl is for health checks. The client is for backups, and must be of the server's major version.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 --user-group router

ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1

# The pins first, so that a change to the code reuses this layer.
COPY requirements.txt /src/
RUN pip install --no-deps --requirement /src/requirements.txt
COPY . /src
RUN pip install --no-deps /src

USER 10001:10001
WORKDIR /home/router
# gunicorn listens on PORT, and starts WEB_CONCURRENCY processes.
ENV PORT=8000 WEB_CONCURRENCY=3
EXPOSE 8000
CMD ["gunicorn", "config.wsgi", "--preload", "--timeout", "120", "--no-control-socket"]
