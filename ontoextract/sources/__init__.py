"""Reads files, folders, mailboxes, web archives and URLs into `Document`s.

Start at `source_reader.read_sources`. A new container of documents goes there, beside mbox and WARC. A new format of
document needs a `MediaType`, its names in `format_detection`, and a reader in `page/`. If its bytes do not show its
words, as in a PDF, it must also bypass the `prefilter`.
"""
