import pytest

from ontoextract.common.sentences import Abbreviations, sentence_end


@pytest.mark.parametrize(
    ("options", "text", "sentences"),
    [
        ({}, "Ink flows. Does it dry? Yes! and soon.", ["Ink flows", "Does it dry", "Yes! and soon."]),
        ({}, "Ask A. Quill or É. Plume. Both know", ["Ask A. Quill or É. Plume", "Both know"]),
        ({"marks": "."}, "Why ink? Because. Yes", ["Why ink? Because", "Yes"]),
        ({"abbreviations": Abbreviations.NONE}, "Plan B. Then rest", ["Plan B", "Then rest"]),
        (
            {"abbreviations": Abbreviations.SHORT_CAPITALISED},
            "Ask Dr. Quill in Porto. Or Prof. Plume",
            ["Ask Dr. Quill in Porto", "Or Prof. Plume"],
        ),
        ({"abbreviations": Abbreviations.UNPRONOUNCEABLE}, "Ask Chr. Lee. Or not", ["Ask Chr. Lee", "Or not"]),
        ({"known_abbreviations": ["vs"]}, "Ink vs. Paint. Fine", ["Ink vs. Paint", "Fine"]),
        ({"min_lower_case": 3}, "In 2027. Ink (wet). Dry ink. Fine", ["In 2027. Ink (wet)", "Dry ink", "Fine"]),
        ({"min_after_exclamation": 12}, "Note! It is late. Moved! May 5", ["Note", "It is late", "Moved! May 5"]),
        ({}, 'It says "ink." Fine. (Really)', ['It says "ink." Fine. (Really)']),
        ({"enclosed": "."}, 'It says "ink." "Why?" Ann asks', ['It says "ink', '"Why?" Ann asks']),
        ({"enclosed": ".", "nested": True}, '[Say "ink."] Fine', ['[Say "ink', "Fine"]),
        ({"needs_capital": False}, "Ink 1.5 flows. and dries", ["Ink 1.5 flows", "and dries"]),
        ({"at_text_end": True}, "Ink flows.", ["Ink flows", ""]),
    ],
)
def test_each_parameter_moves_the_ends(options, text, sentences):
    assert sentence_end(**options).split(text) == sentences
