"""Files in which a reader could lose or change text without a word."""

import textwrap

import pytest
from helpers import ARTICLE
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_files import paragraph, run, write_pdf, write_word_xml

from hf_extsum import read_document
from hf_extsum.readers.encoding import decode

PARAGRAPHS = [" ".join(text.split()) for text in ARTICLE.split("\n\n") if text.strip().endswith(".")][:6]
PROSE = "\n\n".join(PARAGRAPHS)
FIRST, SECOND = ("".join(f"<p>{text}</p>" for text in half) for half in (PARAGRAPHS[:3], PARAGRAPHS[3:]))
MENU = '<nav><a href="/">Home</a> <a href="/news">News</a></nav>'
RUSSIAN = "Совет закроет старый мост весной. Паром будет ходить бесплатно каждый час."
JAPANESE = "議会は春に古い橋を閉鎖します。その間、無料の渡し船が毎時運航されます。"
CHINESE = "市议会将在春天关闭这座旧桥。在此期间，免费渡轮每小时开行一班。"
POLISH = "Rada zamknie stary most wiosną, a bezpłatny prom będzie pływał co godzinę, żeby ułatwić życie mieszkańcom."
RAISED = '<w:vertAlign w:val="superscript"/>'


@pytest.fixture
def read(tmp_path):
    def read(suffix, content, **options):
        path = tmp_path / f"a.{suffix}"
        if suffix in ("pdf", "docx"):
            return read_document({"pdf": write_pdf, "docx": write_word_xml}[suffix](path, content, **options))
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(path)

    return read


def lines_of(paragraphs, leading=14):
    lines = [line for text in paragraphs for line in (*textwrap.wrap(text, 80), "")]
    return [(11, 90, 700 - leading * row, line) for row, line in enumerate(lines) if line]


@pytest.mark.parametrize(
    "body",
    [
        f'<article><div><div class="article-body">{FIRST}</div></div><div class="ad">Buy one now, and get another for '
        f'half of the price.</div><div><div class="article-body after-ad">{SECOND}</div></div></article>',
        f'<div class="entry-content">{FIRST}</div><p>Advertisement</p><div class="entry-content">{SECOND}</div>',
        f"<article>{FIRST}{SECOND.replace('p>', 'div>', 2)}</article>",
        f'<nav><div><div><a href="/">Home</a></div></nav><main>{FIRST}{SECOND}</main>',
        f"{FIRST}</body></html>{SECOND}",
    ],
    ids=["split", "split without an article", "loose div", "open menu", "after the body"],
)
def test_a_web_page_keeps_all_of_its_article(read, body):
    assert read("html", f"<!doctype html><html><title>News</title><body>{MENU}{body}").text == PROSE


def test_thousands_of_unclosed_tags(read):
    texts = [f"The ferry made its crossing number {number} without any delay." for number in range(3000)]
    page = "".join(f"<font color={number}><p>{text}" for number, text in enumerate(texts))
    assert read("html", page).text.split("\n\n") == texts


@pytest.mark.parametrize(
    "top",
    [
        "<header><h1>Coast Courier</h1></header><article><h1>Bridge to close</h1>",
        '<h1><a href="/">Coast Courier</a></h1><article><h2>Bridge to close</h2>',
    ],
)
def test_the_title_is_not_the_name_of_the_site(read, top):
    document = read("html", f"<title>Coast Courier</title>{top}{FIRST}{SECOND}</article>")
    assert (document.title, document.text) == ("Bridge to close", PROSE)


def test_a_first_chapter_is_not_the_title(read):
    assert read("html", f"<title>The bridge manual</title><h1>The bridge manual</h1><h1>Top</h1>{FIRST}").title != "Top"


def test_a_cell_of_sentences_needs_no_last_stop(read):
    assert read("md", f"| Plan |\n|---|\n| {PARAGRAPHS[1][:-1]} |").text == PARAGRAPHS[1][:-1]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("ISO-8859-15", "iso8859-15", "The repairs will cost €18 million."),
        ("ISO-8859-2", "iso8859-2", POLISH),
        ("latin1", "cp1252", "It’s “shut” – for now."),
        ("GB2312", "gb18030", CHINESE + "𠀀"),
        ("Shift_JIS", "cp932", JAPANESE + "①"),
        ("latin1", "utf-8", "The café’s shut."),
        ("utf-8", "cp1252", "The café’s shut."),
    ],
)
def test_a_page_declares_its_charset(read, label, codec, text):
    assert read("html", f'<!-- <meta charset="koi8-r"> --><meta charset="{label}"><p>{text}'.encode(codec)).text == text


@pytest.mark.parametrize("suffix", ["html", "txt"])
def test_a_broken_character_spoils_no_other(read, suffix):
    text = "The council’s plan will cost £4 million, and the café “must close”."
    assert text in read(suffix, f'<meta charset="utf-8"><p>{text}</p>'.encode() + b"<aside>Next\xe2\x80...").text


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        (RUSSIAN, "utf-16-le"),
        (JAPANESE, "shift_jis"),
        (JAPANESE, "iso2022_jp"),
        (CHINESE, "gb18030"),
        (POLISH, "cp1250"),
        ("Voilà.", "cp1252"),
        (ARTICLE * 200 + RUSSIAN, "cp1251"),
    ],
    ids=lambda value: value[:9],
)
def test_older_encodings(text, codec):
    assert decode(text.encode(codec)) == text


@pytest.mark.parametrize("suffix", ["html", "md"])
@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("about 10<sup>6</sup> cells", "about 10⁶ cells"),
        ("5×10<sup>&minus;3</sup> per m<sup>2</sup>", "5×10⁻³ per m²"),
        ("2<sup>n+k</sup> or 101<sub>2</sub> of CO<sub>2</sub>", "2^(n+k) or 101₂ of CO2"),
        ("the 1<sup>st</sup> of many,<sup>4</sup> as shown<sup>5,6</sup>", "the 1st of many, as shown"),
        ("values from the range [0, 1]", "values from the range [0, 1]"),
    ],
)
def test_raised_and_lowered_type(read, suffix, markup, text):
    assert read(suffix, f"It held {markup} today.").text == f"It held {text} today."


@pytest.mark.parametrize("suffix", ["html", "md"])
def test_stray_control_codes(read, suffix):
    assert read(suffix, f"\x1b[32m{PARAGRAPHS[0]}\x1b[0m\x01").text == PARAGRAPHS[0]


def test_a_formula_in_a_web_page(read):
    formula = "<math><mfrac><msup><mi>x</mi><mn>2</mn></msup><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow></mfrac></math>"
    assert read("html", f"<p>The lean is {formula} at most.</p>").text == "The lean is x²/(a+1) at most."


def test_a_table_of_html_in_markdown(read):
    table = f"<table>\n<tr><th>Stage</th></tr>\n<tr><td>One</td><td>{PARAGRAPHS[0]}</td></tr>\n\n"
    table += f"<tr><td>Two</td><td>{PARAGRAPHS[1]}</td></tr>\n</table>"
    assert read("md", table).text.split("\n\n") == PARAGRAPHS[:2]


def test_no_break_spaces_after_markdown_marks(read):
    text = "#_The bridge\n\nIt is shut.\n\n##_Ferries\n\n-_They are free.\n\n1._They run hourly."
    assert read("md", text.replace("_", "\xa0")) == read("md", text.replace("_", " "))


@pytest.mark.parametrize("depth", [10, 45])
def test_a_deep_list_in_markdown(read, depth):
    items = [f"This is level {level}." for level in range(depth)]
    nested = "".join(f"{'  ' * level}- {item}\n" for level, item in enumerate(items))
    assert read("md", f"{nested}\nThe end.").text.split("\n\n") == [*items, "The end."]


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


STYLES = """<w:style w:styleId="Secret"><w:name w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Child"><w:name w:val="Child"/><w:basedOn w:val="Secret"/></w:style>
<w:style w:styleId="Cap"><w:name w:val="caption"/></w:style>
<w:style w:styleId="Conduct"><w:name w:val="Code of Conduct Body"/></w:style>"""
FRACTION = f"<m:f><m:num>{math('a+b')}</m:num><m:den>{math('2')}</m:den></m:f>"
PROMPT = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{paragraph('Click here.')}</w:sdtContent></w:sdt>"
WORD_CASES = {
    "About 10⁻⁶ remain.": paragraph("About 10", run("−", RAISED), run("6", RAISED), " remain.", run("2", RAISED)),
    "It stays below θ=(a+b)/2 here.": paragraph(
        "It stays below ", f"<m:oMath>{math('θ=')}{FRACTION}</m:oMath>", " here."
    ),
    "Take 5 μg.": paragraph("Take 5 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "g."),
    "What was decided\n\nThe quay closes in May\n\nFees are halved, as the clerk said": paragraph(
        "<w:r><w:br/></w:r>".join(map(run, ["What was decided", "The quay closes in May", "Fees are halved,"]))
        + f"<w:r><w:br/></w:r>{run('as the clerk said')}"
    ),
    "Shown. Shown again.": paragraph("Shown.", run(" Hidden.", '<w:rStyle w:val="Child"/>'), " Shown again.")
    + paragraph("Hidden too.", style="Secret"),
    "Once a caption.": paragraph(
        "Once a caption.", looks='<w:pPrChange><w:pPr><w:pStyle w:val="Cap"/></w:pPr></w:pPrChange>'
    ),
    "Be kind.": paragraph("Be kind.", style="Conduct") + paragraph("A picture.", style="Cap"),
    "The council will not pay.": paragraph("The council will not ", looks="<w:rPr><w:del/></w:rPr>")
    + paragraph("pay."),
    "Sign it.": paragraph("Sign it.") + PROMPT,
}


@pytest.mark.parametrize("text", WORD_CASES)
def test_docx_reads_as_word_shows_it(read, text):
    assert read("docx", WORD_CASES[text], styles=STYLES).text == text


@pytest.mark.parametrize(
    "options",
    [{"namespace": "http://purl.oclc.org/ooxml/wordprocessingml/main"}, {"parts": {"image": ("media/a.png", None)}}],
    ids=["strict", "missing picture"],
)
def test_a_docx_that_word_opens(read, options):
    assert read("docx", "".join(map(paragraph, PARAGRAPHS)), **options).text == PROSE


def test_a_docx_that_embeds_a_document(read):
    body, page = '<w:altChunk r:id="aFChunk"/>', f"<html>{FIRST}{SECOND}</html>"
    assert read("docx", body, parts={"aFChunk": ("page.html", page)}).text == PROSE
    with pytest.raises(ValueError, match="altChunk"):
        read("docx", body, parts={"aFChunk": ("other.rtf", r"{\rtf1 It rained.}")})


@pytest.mark.parametrize(
    ("operators", "text"),
    [
        (b"(It held 10) Tj /F 7 Tf 4 Ts (6) Tj /F 11 Tf 0 Ts ( cells.) Tj", "It held 10⁶ cells."),
        (b"(It held 10) Tj /F 7 Tf 4 Ts (-12) Tj /F 11 Tf 0 Ts (, or so.) Tj", "It held 10⁻¹², or so."),
        (b"[(Ask Ren) -55 (\xb4) 388 (ee M) -83 (\xa8) 416 (oller.)] TJ", "Ask Renée Möller."),
        (b"(We don\xb4t know.) Tj", "We don´t know."),
        (
            b"(Let ) Tj /M 11 Tf (xxx) Tj /F 11 Tf ( be small.) Tj /F 7 Tf 4 Ts (2) Tj /F 11 Tf 0 Ts ( It is.) Tj",
            "Let 𝑥𝑥𝑥 be small. It is.",
        ),
    ],
)
def test_glyphs_in_a_pdf(read, operators, text):
    page = [*lines_of(PARAGRAPHS[:1]), b"BT /F 11 Tf 90 650 Td %s ET" % operators]
    assert read("pdf", [page]).text == f"{PARAGRAPHS[0]}\n\n{text}"


@pytest.mark.parametrize("step", [1, 5])
@pytest.mark.parametrize("place", ["left", "right", "afterwards"])
def test_line_numbers(read, place, step):
    lines = lines_of(PARAGRAPHS * 2, leading=13)
    numbers = [
        [(11, 560 if place == "right" else 50, y, str(n))] * (n % step == 0) for n, (_, _, y, _) in enumerate(lines, 1)
    ]
    rows = [
        [line, *number] if place == "right" else [*number, line] for line, number in zip(lines, numbers, strict=True)
    ]
    page = [part for row in ([lines, *numbers] if place == "afterwards" else rows) for part in row]
    assert read("pdf", [page]).text == f"{PROSE}\n\n{PROSE}"


def test_years_are_not_line_numbers(read):
    texts = [f"{year} The ferry carried more cars than before." for year in range(2001, 2009)]
    assert read("pdf", [lines_of(texts)]).text.split() == " ".join(texts).split()


def test_a_drop_capital(read):
    page = [(52, 55, 672, PROSE[0]), *lines_of([PARAGRAPHS[0][1:], *PARAGRAPHS[1:]])]
    assert read("pdf", [page]).text == PROSE


@pytest.mark.parametrize("turn", [b".707 .707 -.707 .707", b".866 .5 -.5 .866"])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_watermark(read, turn, is_first):
    mark = b"q 0.8 g BT /F 60 Tf %s 150 300 Tm (Draft copy) Tj ET Q" % turn
    pages = [
        [mark, *lines] if is_first else [*lines, mark] for lines in map(lines_of, (PARAGRAPHS[:3], PARAGRAPHS[3:]))
    ]
    document = read("pdf", pages)
    assert (document.text, document.title) == (PROSE, None)


def test_a_word_of_one_letter_is_no_bullet(read):
    lines = ["El consejo cerrará el puente viejo durante dos años, según dijeron Juan", "y María en la reunión."]
    assert read("pdf", [[(11, 72, 700 - 14 * row, line) for row, line in enumerate(lines)]]).text == " ".join(lines)


@pytest.mark.parametrize("text", [JAPANESE, CHINESE + "请写信给clerk@example.org询问。"])
def test_lines_of_a_script_without_spaces(read, text):
    wrapped = text.replace("の", "の\n").replace("给", "给\n").replace("。", "。\n")
    assert read("md", wrapped).text == read("html", f"<table><tr><td>{wrapped}</table>").text == text


def test_a_numbered_heading_that_opens_a_page_is_no_header(read):
    a, b, c = (textwrap.fill(text, 70) for text in PARAGRAPHS[:3])
    pages = f"{a}\n\n{b}\n\n2 Working a plot\n\n{c}\n\n{a}", f"3 Gates and keys\n\n{b}", f"9 The handbook\n\n{c}"
    text = read("txt", "\n\f".join(pages)).text
    assert "3 Gates and keys" in text and "The handbook" not in text


def test_a_sentence_without_capitals_runs_over_a_page(read):
    lines = textwrap.wrap(JAPANESE * 4, 20)
    assert read("txt", "\n".join(lines[:4]) + "\n\f" + "\n".join(lines[4:])).text == JAPANESE * 4


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["<div>", "</div>", "<p>", "<b>", "</span>", "<li>", "<section>", "<br>"]), max_size=9))
def test_no_nesting_loses_a_paragraph(tmp_path_factory, tags):
    body = "".join(f"{''.join(tags[number::3])}<p>{text}</p>" for number, text in enumerate(PARAGRAPHS))
    (path := tmp_path_factory.mktemp("nested") / "a.html").write_text(f"{MENU}<article>{body}</article>", "utf-8")
    assert read_document(path).text == PROSE
