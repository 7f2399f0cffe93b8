"""Turn a `Document` of any format into a `Page`: one text, divided into blocks that record their layout.

Start at `model` for the `Page`, and at `page_reader.read_page` for how it is made. The readers in `html/`, `text/`,
`pdf/`, `docx` and `markdown` add lines to a `draft`; `implicit_structure` finds the headings and lists that no markup
declares; and `assembly` computes the offsets. `entries` and `excerpts` split a finished page that lists many things.
"""
