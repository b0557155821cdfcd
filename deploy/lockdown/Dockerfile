# The pod's first init step, which makes the sidecar the only way out. It needs NET_ADMIN.
# docker build -t holdshort-lockdown deploy/lockdown

ARG BASE=debian:bookworm-slim

FROM ${BASE}
RUN command -v nft \
    || { apt-get update \
        && apt-get install --yes --no-install-recommends nftables \
        && rm -rf /var/lib/apt/lists/*; }
COPY lockdown.nft /lockdown.nft
ENTRYPOINT ["nft", "--file", "/lockdown.nft"]
