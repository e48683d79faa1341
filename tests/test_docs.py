import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def test_the_settings_tables_are_current():
    script = runpy.run_path(str(ROOT / "scripts" / "settings_tables.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), (
        "run python scripts/settings_tables.py"
    )


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
