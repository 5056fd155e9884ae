# cuweft in a container, for macOS, Windows and CI. See docs/installing.md.

FROM debian:12 AS build
# With micromamba, the package gets the current Thrust, CUB and libcu++.
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates
COPY . /cuweft
RUN /cuweft/scripts/package /packages

FROM debian:12
RUN --mount=from=build,source=/cuweft/scripts,target=/tmp/cuweft/scripts \
    --mount=from=build,source=/packages,target=/tmp/packages \
    /tmp/cuweft/scripts/provision /tmp/packages/*.deb cuda && rm -rf /var/lib/apt/lists/*
USER cuda
WORKDIR /home/cuda
ENTRYPOINT ["/bin/sh", "-c", ". /etc/profile.d/cuweft.sh && exec \"$@\"", "sh"]
CMD ["bash"]
