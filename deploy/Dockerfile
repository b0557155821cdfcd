# The sidecar: one static binary and root certificates, with no shell.
# From the repository's root: docker build -f deploy/Dockerfile -t holdshort .

ARG BUILDER=rust:1.95-bookworm

FROM ${BUILDER} AS build
ARG PROFILE=dist
WORKDIR /src
COPY . .
# Static linking concerns the last step alone. Given here and not in RUSTFLAGS, it needs no
# further target, and dependencies compiled for an ordinary build can be used again.
# It puts the C library in the binary, so its notice is copied, with that of the root certificates.
RUN cargo rustc --locked --profile "${PROFILE}" --package holdshort --bin holdshort -- \
        -C target-feature=+crt-static -C strip=symbols \
    && mkdir -p /image/usr/local/bin /image/etc/holdshort /image/etc/ssl/certs /volume/holdshort \
    && cp target/*/holdshort /image/usr/local/bin/ \
    && cp /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ \
    && cp LICENSE deploy/wheel/THIRD-PARTY-NOTICES /image/ \
    && cp --parents /usr/share/doc/libc6/copyright /usr/share/doc/ca-certificates/copyright \
        /usr/share/common-licenses/LGPL-2.1 /usr/share/common-licenses/MPL-2.0 /image/ \
    && echo 'hosts: files dns' > /image/etc/nsswitch.conf \
    && echo 'holdshort:x:7400:7400::/var/lib/holdshort:' > /image/etc/passwd \
    && echo 'holdshort:x:7400:' > /image/etc/group

FROM scratch
LABEL org.opencontainers.image.title="Holdshort" \
      org.opencontainers.image.description="An authorization sidecar for AI agents" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /image /
# A new named volume takes its owner from this folder.
COPY --from=build --chown=7400:7400 /volume /var/lib
USER 7400:7400
# The listeners stay on loopback until a deployment says otherwise.
ENV HOLDSHORT_POLICY=/etc/holdshort/holdshort.yaml \
    HOLDSHORT_STATE=/var/lib/holdshort \
    HOLDSHORT_LOG_FORMAT=json
# `ledger verify` and `archive` need a temporary file, and only the volume can be written.
ENV TMPDIR=/var/lib/holdshort
VOLUME /var/lib/holdshort
EXPOSE 7400 7401
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s CMD ["holdshort", "health"]
ENTRYPOINT ["holdshort"]
CMD ["serve"]
