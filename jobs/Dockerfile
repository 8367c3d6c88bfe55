# One image for the job and the service. Build from the repository's root: docker build -f jobs/Dockerfile .
FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1
WORKDIR /source
COPY pyproject.toml README.md ./
COPY amnesia ./amnesia
# The versions are bounded in pyproject.toml.
# hadolint ignore=DL3013
RUN pip install --no-cache-dir ".[cloud]"

WORKDIR /tmp
USER 65534
ENV HOME=/tmp
ENTRYPOINT ["amnesia", "hosted"]
CMD ["service", "--host", "0.0.0.0"]
