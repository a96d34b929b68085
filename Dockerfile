FROM python:3.11-slim-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends g++
RUN python -m venv /opt/kpa
ENV PATH=/opt/kpa/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements.txt .
# PyPI's own torch brings several gigabytes of CUDA, which only a GPU worker needs.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --index-url "$TORCH_INDEX" "$(grep '^torch==' requirements.txt)" \
    && pip install -r requirements.txt
COPY . .
RUN pip install --no-deps .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/kpa /opt/kpa
RUN useradd --uid 1000 --create-home kpa && install -d -o kpa -g kpa -m 700 /data /models
ENV PATH=/opt/kpa/bin:$PATH KPA_DATA_DIR=/data HF_HOME=/models PYTHONUNBUFFERED=1
USER 1000
WORKDIR /home/kpa
VOLUME ["/data", "/models"]
EXPOSE 8000
ENTRYPOINT ["kpa"]
CMD ["serve", "--host", "0.0.0.0"]
