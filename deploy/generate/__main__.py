import argparse

from deploy.generate.files import DEPLOY, generated_files

parser = argparse.ArgumentParser(
    prog="python -m deploy.generate", description="Write the alert rules and the dashboards."
)
parser.add_argument(
    "--runbook-url", help="where you publish docs/runbook.md, for alerts to link to"
)

for name, text in generated_files(parser.parse_args().runbook_url).items():
    file = DEPLOY / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
