# Build from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim AS build
# The CPU build of torch is a tenth of the size. The GPU worker passes a CUDA index instead.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN python -m venv /opt/pathways
ENV PATH=/opt/pathways/bin:$PATH
WORKDIR /source
COPY requirements.txt ./
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" torch==2.13.0 \
    && pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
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
