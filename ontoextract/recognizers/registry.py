"""The functions that Turtle may call with `ex:function`."""

from ontoextract.recognizers.acronyms import find_acronyms
from ontoextract.recognizers.dates import find_dates, find_times
from ontoextract.recognizers.dates.daytimes import find_daytimes
from ontoextract.recognizers.entries import find_entries
from ontoextract.recognizers.hints import find_hinted_name
from ontoextract.recognizers.links import find_links
from ontoextract.recognizers.lists import complete_enumeration, find_lists
from ontoextract.recognizers.menus import find_menu_entries
from ontoextract.recognizers.names import find_headlines, find_names
from ontoextract.recognizers.ordinals import find_ordinals
from ontoextract.recognizers.people import find_people
from ontoextract.recognizers.people.mentions import find_person_names
from ontoextract.recognizers.places import find_places
from ontoextract.recognizers.plugins import Functions
from ontoextract.recognizers.runs import find_runs
from ontoextract.recognizers.scene import Completer, Recognizer
from ontoextract.recognizers.sent import find_day_sent

_OWN: dict[str, Recognizer] = {
    "acronyms": find_acronyms,
    "dates": find_dates,
    "daySent": find_day_sent,
    "daytimes": find_daytimes,
    "entries": find_entries,
    "headlines": find_headlines,
    "hintedName": find_hinted_name,
    "links": find_links,
    "lists": find_lists,
    "menuEntries": find_menu_entries,
    "names": find_names,
    "ordinals": find_ordinals,
    "people": find_people,
    "personNames": find_person_names,
    "places": find_places,
    "runs": find_runs,
    "times": find_times,
}

RECOGNIZERS = Functions("ontoextract.recognizers", _OWN)
COMPLETERS = Functions[Completer]("ontoextract.completers", {"enumeration": complete_enumeration})
