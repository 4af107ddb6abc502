# Packages a tagged version into a draft release. The one .vsix serves both the Marketplace and Open VSX.
# Publishing is left to the owner: see docs/development.md.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  package:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Point the Marketplace page at this repository
        run: npm pkg set repository.type=git "repository.url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm run package
      - run: npm pack
      - run: sha256sum scopegate-*.vsix scopegate-*.tgz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes scopegate-*.vsix scopegate-*.tgz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
