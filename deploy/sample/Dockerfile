# The Compose sample's agent, guardrail and service. None of them needs a Holdshort library.

ARG BASE=python:3.13-slim

FROM ${BASE}
RUN python -m pip install --no-cache-dir --disable-pip-version-check "pyjwt[crypto]>=2.10,<3"
# New named volumes take their owners from these folders.
RUN install -d -o 1000 -g 1000 /comms /guardrail /public \
    && install -d -o 7400 -g 7400 /ca
WORKDIR /sample
COPY *.py ./
USER 1000:1000
ENV PYTHONUNBUFFERED=1
