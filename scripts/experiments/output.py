"""Where the tables go: to standard output and, if asked, between their markers in the docs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hf_extsum.markdown import markdown_table


@dataclass(frozen=True)
class Output:
    images: Path
    docs: Path | None

    def table(self, name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        table = markdown_table(header, rows)
        print(f"\n## {name}\n\n{table}", flush=True)
        for page in self.docs.glob("*.md") if self.docs else ():
            before, marker, rest = page.read_text("utf-8").partition(f"<!-- {name} -->\n")
            if marker:
                page.write_text(f"{before}{marker}{table}\n{rest[rest.index('<!-- end -->') :]}", "utf-8")


def cell(values: Iterable[float] | None) -> str:
    return "" if values is None else " / ".join(f"{value:.2f}" for value in values)
