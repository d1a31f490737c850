import ast
import re

from helpers import ROOT


def test_imports_go_the_way_that_the_docs_say():
    table = (ROOT / "docs" / "architecture.md").read_text("utf-8").split("\n\n")[2]
    order = re.findall(r"`(\w+)(?:/|\.py)`", "".join(line.split("|")[1] for line in table.splitlines()))
    for path in (ROOT / "hf_extsum").rglob("*.py"):
        parts = path.relative_to(ROOT / "hf_extsum").with_suffix("").parts
        if parts[0] not in ("__init__", "__main__", "checkpoints"):
            imports = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)]
            used = {node.module.split(".")[0] for node in imports if node.level == len(parts) and node.module}
            assert used <= set(order[: order.index(parts[0])]), path
