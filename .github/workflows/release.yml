# A tag such as v0.2.0 makes a release with a wheel for each processor. See docs/internals.md#releasing.
name: Release
on:
  push:
    tags: [v*]

permissions: {}
env:
  GH_TOKEN: ${{ github.token }}
  GH_REPO: ${{ github.repository }}

jobs:
  draft:
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes 'CHANGELOG.md says what is new.'

  wheel:
    needs: draft
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build the wheel, and try it in a bare Debian
        env:
          GH_TOKEN: ""
        run: |
          wheel=$(scripts/wheel dist)
          sudo env CUWEFT_WHEEL="$wheel" scripts/test-install bookworm
      # The pattern fails if the tag is not the project's version.
      - run: gh release upload "$GITHUB_REF_NAME" dist/cuweft-"${GITHUB_REF_NAME#v}"-*.whl

  publish:
    needs: wheel
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - run: gh release edit "$GITHUB_REF_NAME" --draft=false

  pypi:
    needs: publish
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      contents: read
      id-token: write
    steps:
      - run: gh release download "$GITHUB_REF_NAME" --pattern '*.whl' --dir dist
      - uses: pypa/gh-action-pypi-publish@release/v1
