"""Writes small PDF and DOCX files."""

import textwrap
import zlib

import docx


def write_pdf(path, pages, *, trailer=b"", padding=0):
    """A page is a list of (size, x, y, text). `padding` is megabytes of spaces in each."""
    objects = [b"<< /Type /Catalog /Pages 2 0 R >>", b"", b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"]
    for lines in pages:
        content = "".join(f"BT /F {size} Tf {x} {y} Td <{text.encode().hex()}> Tj ET\n" for size, x, y, text in lines)
        packer = zlib.compressobj(1)
        packed = packer.compress(content.encode()) + b"".join(packer.compress(b" " * 10**6) for _ in range(padding))
        packed += packer.flush()
        objects.append(b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (len(packed), packed))
        page = b"/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >>"
        objects.append(b"<< %s /Contents %d 0 R >>" % (page, len(objects)))
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    objects[1] = b"<< /Type /Pages /Count %d /Kids [%s] >>" % (len(pages), kids)
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = b"trailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, trailer, len(data))
    path.write_bytes(data + table + end)
    return path


def typeset(paragraphs, *, lines_on_a_page=14, title=None):
    """Pages with a running header and a numbered footer, which cut sentences in two."""
    lines = [line for paragraph in paragraphs for line in (*textwrap.wrap(paragraph, 70), "")]
    pages = []
    for number, start in enumerate(range(0, len(lines), lines_on_a_page), 1):
        body = [(11, 72, 680 - 14 * n, line) for n, line in enumerate(lines[start : start + lines_on_a_page]) if line]
        top = [(20, 72, 715, title)] if title and number == 1 else []
        pages.append([(11, 72, 770, "Harbour Gazette, spring issue"), *top, *body, (11, 300, 30, f"Page {number}")])
    return pages


def write_docx(path, paragraphs):
    """Each is (text, style). Gives the document too, for a test to add to."""
    document = docx.Document()
    for text, style in paragraphs:
        document.add_paragraph(text, style)
    document.save(path)
    return document
