"""Files in the layout of NKJP's one-million-word subcorpus, made from any tagged sentences.

Test folders are not packages: get `write_nkjp` with `runpy.run_path(this file)["write_nkjp"]`.
"""

from itertools import count, groupby
from xml.sax.saxutils import escape, quoteattr

TEI = 'xmlns="http://www.tei-c.org/ns/1.0"'


def write_nkjp(folder, sentences, spoken=False):
    """One text of (segments, tags, paragraph) triples, such as `read_tagged` gives."""
    numbers, body = count(), []
    for _, paragraph in groupby(sentences, lambda sentence: sentence[2]):
        body.append("<p>")
        for segments, tags, _ in paragraph:
            pairs = zip(segments, tags, strict=True)
            body += ["<s>", *(_segment(form, tag, next(numbers)) for form, tag in pairs), "</s>"]
        body.append("</p>")
    folder.mkdir(parents=True)
    kind = "#typ_konwers" if spoken else "#typ_publ"
    header = f'<teiHeader {TEI}><profileDesc><catRef target="{kind}"/></profileDesc></teiHeader>'
    (folder / "header.xml").write_text(header, encoding="utf-8")
    lines = [f"<teiCorpus {TEI}><TEI><text><body>", *body, "</body></text></TEI></teiCorpus>"]
    (folder / "ann_morphosyntax.xml").write_text("\n".join(lines), encoding="utf-8")


def _segment(form, tag, number):
    """The right tag is never the first on offer, and the lemma holds a colon."""
    pos, _, values = tag.partition(":")
    chosen = f'<symbol value={quoteattr(values)} xml:id="m{number}"/>'
    if values:
        chosen = f'<vAlt><symbol value="wrong" xml:id="v{number}"/>{chosen}</vAlt>'
    lexemes = "".join(
        f'<fs type="lex"><f name="base"><string>a:b</string></f><f name="ctag"><symbol value="{ctag}"/></f>'
        f'<f name="msd">{symbols}</f></fs>'
        for ctag, symbols in (("burk", f'<symbol value="" xml:id="w{number}"/>'), (pos, chosen))
    )
    joined = '<f name="nps"><binary value="true"/></f>' if pos in ("aglt", "interp") else ""
    return (
        f'<seg><fs type="morph"><f name="orth"><string>{escape(form)}</string></f>{joined}'
        f'<f name="interps">{lexemes}</f><f name="disamb"><fs><f name="choice" fVal="#m{number}"/>'
        f'<f name="interpretation"><string>a:b:{tag}</string></f></fs></f></fs></seg>'
    )
