# Build from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.14-slim AS build
# The CPU build of torch is a tenth of the size. The GPU worker asks for a CUDA one instead.
ARG TORCH_BACKEND=cpu
ENV UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1 VIRTUAL_ENV=/opt/pathways
RUN pip install --no-cache-dir uv && uv venv /opt/pathways
WORKDIR /source
COPY requirements.txt requirements.lock ./
# The lock gives the versions. Its hashes do not cover those builds of torch.
RUN uv pip install --torch-backend "$TORCH_BACKEND" --no-verify-hashes \
    --requirements requirements.txt --constraints requirements.lock
COPY . .
RUN uv pip install --no-deps .

FROM python:3.14-slim
# The Word report's pictures need a font for Chinese labels.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home pathways \
    && install -d -o pathways -m 700 /var/lib/pathways /var/cache/pathways
COPY --from=build /opt/pathways /opt/pathways
ENV PATH=/opt/pathways/bin:$PATH \
    PATHWAYS_HOME=/var/lib/pathways \
    PATHWAYS_CACHE=/var/cache/pathways/prepared \
    HF_HOME=/var/cache/pathways/hub
USER 10001
ENTRYPOINT ["pathways"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
