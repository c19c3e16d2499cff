# Debian with Weft installed as its OpenCL driver.
#
#   docker build --tag weft .
#   docker run --rm weft weft info

FROM debian:12 AS build
WORKDIR /weft
# The compilers get a layer of their own, which a change to the source leaves alone.
COPY scripts/setup scripts/
RUN scripts/setup --package
COPY . .
RUN scripts/package

FROM debian:12
RUN --mount=from=build,source=/weft/build/packages,target=/packages \
    apt-get update && \
    apt-get install -y --no-install-recommends /packages/weft_*.deb && \
    rm -rf /var/lib/apt/lists/*
CMD ["weft", "info"]
