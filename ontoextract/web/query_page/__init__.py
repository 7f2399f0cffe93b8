"""`/query`: the SPARQL form. Its template and scripts are with those of the other pages.

Start at `query_page`, which answers the requests. `query_form` reads what was typed, `result_view` prepares the table
and the chart, `downloads` lists the formats, and `completions` the terms that the editor offers.
"""
