# Build from the repository's root: docker build -f docker/Dockerfile -t lrml .
# BASE is any Debian image with Python 3.11 or newer and its venv module.
# The digest is that of Python 3.11.17 for all platforms, as docker-library/repo-info records it.
ARG BASE=python:3.11-slim-bookworm@sha256:0a310eeecf4e1f5a0743f9a6520c90c88d089c903ca5fd283f501e3a805f5f89

FROM ${BASE} AS build
ARG LRML_MAVEN_URL=
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY docker/build-requirements.txt docker/requirements.txt docker/
# Build tools get an environment of their own, so that they are locked too and stay out of the image.
RUN python3 -m venv /opt/build \
    && /opt/build/bin/pip install --quiet --require-hashes -r docker/build-requirements.txt \
    && python3 -m venv --without-pip /opt/lrml \
    && PYTHONPATH="$(/opt/build/bin/python -c 'import site; print(site.getsitepackages()[0])')" \
        /opt/lrml/bin/python -m pip install --quiet --ignore-installed --no-build-isolation \
        --require-hashes -r docker/requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY arff arff
COPY java java
COPY lrml_weka lrml_weka
RUN /opt/build/bin/python -m hatchling build --target wheel \
    && /opt/build/bin/pip --python /opt/lrml/bin/python install --quiet --no-deps dist/*.whl

FROM ${BASE}
RUN useradd --uid 1000 --create-home lrml \
    && mkdir /data /cache /out \
    && chmod 1777 /data /cache /out
COPY --from=build /opt/lrml /opt/lrml
ENV PATH=/opt/lrml/bin:$PATH LRML_DATA_DIR=/data LRML_CACHE_DIR=/cache
USER 1000
WORKDIR /out
VOLUME ["/data", "/cache", "/out"]
ENTRYPOINT ["lrml"]
CMD ["replicate", "--out", "/out"]
