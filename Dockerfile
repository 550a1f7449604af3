# An Aegra worker that serves langgraph.deploy.json. Untested: see docs/postgresql.md.
FROM python:3.12-slim

RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY pyproject.toml README.md LICENSE ./
COPY heartline heartline
RUN pip install --no-cache-dir ".[deploy]"
COPY langgraph.deploy.json ./
COPY deploy deploy

RUN useradd --create-home heartline && install -d -o heartline /cache
USER heartline
ENV HEARTLINE_CACHE=/cache HF_HOME=/cache/huggingface

EXPOSE 2026
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:2026/health')"]
CMD ["aegra", "serve", "--host", "0.0.0.0", "--port", "2026", "--config", "langgraph.deploy.json"]
