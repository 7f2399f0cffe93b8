"""Read a PDF by its layout. Start at `pdf_reader`.

`glyphs` collects what each page draws, `fragments` joins the glyphs into stretches of a line, `cells` joins the lines
of a table's cell, `reading_order` tells columns from tables, and `paragraphs` undoes the wrapping.
"""
