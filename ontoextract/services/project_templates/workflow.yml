# Every night: reads the sites in watch.yml, reports the alerts as an issue, and publishes the site and its calendar.
# Once, in the repository's settings: under Pages, choose "GitHub Actions" as the source.
# In a public repository, GitHub turns the schedule off after 60 days without a commit. Turn it on again under Actions.
name: Watch

on:
  schedule:
    - cron: "%MINUTE% 3 * * *"
  push:
    branches: [main, master]
  workflow_dispatch:

# Two runs at once would start from the same store.
concurrency: watch

permissions:
  contents: read
  issues: write
  pages: write
  id-token: write

env:
  # ontoextract is not on PyPI, where anyone could take its name: never install it by name alone.
  REQUIREMENT: %REQUIREMENT%
  TITLE: %TITLE%

jobs:
  watch:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - id: pages
        uses: actions/configure-pages@v6

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install ontoextract
        run: python -m pip install --quiet "$REQUIREMENT"

      - name: Restore the store
        uses: actions/cache/restore@v5
        with:
          path: ontoextract-store
          key: store-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: store-

      - name: Read the sites
        env:
          BASE: ${{ steps.pages.outputs.base_url }}/
          # The runner's own browser, for the series with `render: true`.
          ONTOEXTRACT_CHROMIUM: /usr/bin/google-chrome
        run: |
          # `rebuild` follows a change of the site's address, and reads the saved pages again after an upgrade.
          # Its status 1 means that only some pages failed.
          if [ -d ontoextract-store ]; then ontoextract rebuild --base "$BASE" || [ $? -eq 1 ]; fi
          ontoextract watch --base "$BASE" --max-minutes 120 --format markdown > alerts.md

      - name: Report the alerts
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          if [ ! -s alerts.md ]; then exit 0; fi
          cat alerts.md >> "$GITHUB_STEP_SUMMARY"
          # An issue holds 65,536 characters.
          if [ "$(wc -c < alerts.md)" -gt 60000 ]; then
            head -c 60000 alerts.md | sed '$d' > issue.md
            printf '\nThe rest is in the summary of this run of the workflow.\n' >> issue.md
          else
            cp alerts.md issue.md
          fi
          gh issue create --title "Deadline alerts, $(date -u +%F)" --body-file issue.md

      # Each alert is given once, so the store is kept only after they were reported.
      - name: Keep the store
        uses: actions/cache/save@v5
        with:
          path: ontoextract-store
          key: store-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Write the site
        run: |
          ontoextract settings title="$TITLE"
          ontoextract export --site public

      # v4 would leave out the folder .well-known.
      - uses: actions/upload-pages-artifact@v3
        with:
          path: public

      - id: deploy
        uses: actions/deploy-pages@v5
