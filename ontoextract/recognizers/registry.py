"""The functions that Turtle may call with `ex:function`."""

from ontoextract.recognizers.acronyms import find_acronyms
from ontoextract.recognizers.dates import find_dates, find_times
from ontoextract.recognizers.links import find_links
from ontoextract.recognizers.lists import complete_enumeration, find_lists
from ontoextract.recognizers.menus import find_menu_entries
from ontoextract.recognizers.names import find_headlines, find_names
from ontoextract.recognizers.ordinals import find_ordinals
from ontoextract.recognizers.people import find_people
from ontoextract.recognizers.places import find_places
from ontoextract.recognizers.scene import Completer, Recognizer
from ontoextract.recognizers.sent import find_day_sent

RECOGNIZERS: dict[str, Recognizer] = {
    "acronyms": find_acronyms,
    "dates": find_dates,
    "daySent": find_day_sent,
    "headlines": find_headlines,
    "links": find_links,
    "lists": find_lists,
    "menuEntries": find_menu_entries,
    "names": find_names,
    "ordinals": find_ordinals,
    "people": find_people,
    "places": find_places,
    "times": find_times,
}

COMPLETERS: dict[str, Completer] = {"enumeration": complete_enumeration}
