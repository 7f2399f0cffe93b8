import sys

from ontoextract.cli.options import DEFAULT_STORE, Listing, ListingOption, StoreOption
from ontoextract.cli.terminal import json_line, show


def addresses(format_: ListingOption = Listing.TABLE, store: StoreOption = DEFAULT_STORE) -> None:
    """List every address that the crawler has met, with its state and the date.

    \b
    Example:
      ontoextract addresses --format jsonl
    """
    from ontoextract.cli.tables import rows_table
    from ontoextract.crawl.frontier import list_addresses
    from ontoextract.store.reader import reading_ledger

    with reading_ledger(store) as ledger:
        found = list_addresses(ledger)
    if format_ is Listing.JSONL:
        sys.stdout.writelines(json_line({key: value for key, value in it.items() if value}) for it in found)
    else:
        rows = [(it["url"], it["state"], (it["checked"] or "")[:10], it["detail"] or "") for it in found]
        show(rows_table(("address", "state", "checked", "detail"), rows))
