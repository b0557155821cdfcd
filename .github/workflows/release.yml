# Pushing a tag such as v0.1.0 tests that commit and publishes it. docs/operating.md lists what
# the repository needs first.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # The pinned tests come from an earlier commit.
          fetch-depth: 0
      - name: The tag names the version of both packages
        run: |
          for manifest in Cargo.toml clients/python/pyproject.toml; do
            grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" "$manifest"
          done
          grep --fixed-strings "\"holdshort-bin==${GITHUB_REF_NAME#v}\"" clients/python/pyproject.toml
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - name: Run CI on Debian
        run: |
          docker run --rm --init --privileged --volume /var/lib/docker \
            --volume "$RUNNER_TEMP/bin/micromamba:/usr/local/bin/micromamba:ro" \
            --volume "$PWD:/src" --workdir /src --env HOLDSHORT_TEST_PROFILE=dist \
            rust:1.95-bookworm .ci/in-container

  wheels:
    needs: test
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: deploy/wheel
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --out ../../dist
      - name: The wheel installs, and its binary works
        run: pip install dist/*.whl && holdshort demo
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist

  library:
    needs: test
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: pipx run build --outdir dist clients/python
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-library
          path: dist

  images:
    needs: [wheels, library]
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, arch: amd64 }
          - { runner: ubuntu-24.04-arm, arch: arm64 }
    runs-on: ${{ matrix.runner }}
    environment: release
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: docker build --file deploy/Dockerfile --tag holdshort .
      - run: docker build --tag holdshort-lockdown deploy/lockdown
      - name: Both images work
        run: |
          docker run --rm --network none --read-only holdshort demo
          docker run --rm --network none --cap-drop ALL --cap-add NET_ADMIN holdshort-lockdown
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Push
        env:
          ARCH: ${{ matrix.arch }}
        run: |
          for image in holdshort holdshort-lockdown; do
            name="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/$image:${GITHUB_REF_NAME#v}-$ARCH"
            docker tag "$image" "$name"
            docker push "$name"
          done

  publish:
    needs: images
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: wheel-*
          merge-multiple: true
          path: ${{ runner.temp }}/dist
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Give each image one tag for both architectures
        run: |
          for image in holdshort holdshort-lockdown; do
            name="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/$image:${GITHUB_REF_NAME#v}"
            docker buildx imagetools create --tag "$name" "$name-amd64" "$name-arm64"
          done
      - name: Publish the crates
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
        run: |
          rustup toolchain install 1.95 --profile minimal
          cargo +1.95 publish --workspace --locked
      - run: mv "$RUNNER_TEMP/dist" dist
      - uses: pypa/gh-action-pypi-publish@release/v1
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
