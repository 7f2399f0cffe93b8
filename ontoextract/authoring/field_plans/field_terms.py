"""Derive terms from an ontology's words: the labels of a form, the cues of prose, and the words for members."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_plans.properties import Property
from ontoextract.authoring.field_plans.wording import (
    label_words,
    language_of,
    same_labels,
    small_words,
    stem_term,
    term,
    word_list,
)
from ontoextract.common.text import fold
from ontoextract.rdf.namespaces import local_name

_BRACKET = re.compile(r"\s*\([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=\w{3})\.\s")
_MAX_CODE_LENGTH = 3


def content_terms(texts: Iterable[Literal], skipped: set[str], word_list_name: str = "kindWords") -> list[Literal]:
    """Return the stems of the telling words in the first sentence of each text."""
    found = []
    for text in texts:
        language = language_of(text)
        plain = {*skipped, *small_words(language), *word_list("kindWords", language)}
        plain.update(word_list(word_list_name, language))
        words = label_words(_SENTENCE_END.split(text.value)[0])
        telling = (word for word in words if len(word) > 2 and word.isalpha() and plain.isdisjoint((word, fold(word))))
        found += [term(stem_term(word, language), text) for word in telling]
    return list(dict.fromkeys(found))


def entry_labels(properties: Sequence[Property], class_words: set[str]) -> dict[str, list[Literal]]:
    """Return, by key, the labels under which a form may give each property.

    A label goes to the property that it is nearest to. If two are as near, and could take each other's values,
    neither gets it, unless it is their own.
    """
    claims: dict[str, list[tuple[int, Property, Literal]]] = defaultdict(list)
    for about in properties:
        for distance, label in _variants(about, class_words):
            claims[label.value].append((distance, about, label))
    found: dict[str, list[tuple[int, Literal]]] = {about.key: [] for about in properties}
    for claimed in claims.values():
        for distance, about, label in claimed:
            rivals = (far for far, other, _ in claimed if other is not about and _could_confuse(about, other))
            if distance == 0 or all(distance < far for far in rivals):
                found[about.key].append((distance, label))
    return {
        key: list(dict.fromkeys(label for _, label in sorted(labels, key=lambda pair: pair[0])))
        for key, labels in found.items()
    }


def _could_confuse(first: Property, second: Property) -> bool:
    own, other = (about.kind.sources("reads")[0].finder for about in (first, second))
    return first.kind.is_text or second.kind.is_text or own == other


def _variants(about: Property, class_words: set[str]) -> Iterator[tuple[int, Literal]]:
    """Yield each label that a form might use, with how far it is from the ontology's own."""
    for label in about.labels:
        words = label_words(_BRACKET.sub("", label.value)) or label_words(label.value) or [about.key]
        language = language_of(label)
        small, plain = small_words(language), word_list("kindWords", language)
        bare = words[1:] if len(words) > 1 and words[0] in small else words
        near = [bare, [word for word in bare if word not in class_words]]
        if len(bare) == 1 and language == language_of(Literal("")):
            near += ([word, *bare] for word in sorted(class_words) if word not in bare)
        far = [[word for word in bare if word not in plain and word not in small]]
        far += [bare[-1:]] if small.isdisjoint(bare) and bare[-1] not in plain else []
        for distance, options in ((0, [words]), (2, near), (4, far)):
            for variant in (term(" ".join(option), label) for option in options if option):
                is_used = distance == 0 or len(variant.value.split()) <= len(bare)
                yield from [(distance, variant)] if is_used or same_labels(variant) else []
                # Without its last word a label may be one for another kind of value: "start" of "start time".
                if distance < 4 or variant.value.endswith(bare[-1]):
                    yield from ((distance + 1, other) for other in same_labels(variant))


def member_terms(about: Property) -> list[tuple[list[Literal], list[Literal]]]:
    """Return the terms and the exact terms of each member. A short form or a stem that two would share is left out."""
    names = [set(label_words(member.labels[-1].value)) for member in about.members]
    common = set.intersection(*names) if len(names) > 1 else set()
    own = [
        [term(" ".join(words), label) for label in member.labels if (words := label_words(label.value))]
        for member in about.members
    ]
    derived = [list(dict.fromkeys(one for label in labels for one in _forms(label, common))) for labels in own]
    counts = Counter(one for labels, forms in zip(own, derived, strict=True) for one in {*labels, *forms})
    found = []
    for member, labels, forms in zip(about.members, own, derived, strict=True):
        codes = [
            label.value for label in member.labels if label.value.isupper() and len(label.value) <= _MAX_CODE_LENGTH
        ]
        forms = [form for form in forms if counts[form] == 1]
        # Markup gives a member by its IRI, in which the name is one word.
        if isinstance(member.value, NamedNode) and len(label_words(name := local_name(member.value))) > 1:
            forms.append(term(name.lower(), Literal("")))
        stems = [form for form in forms if form.value.endswith("*")]
        terms = [one for one in (*labels, *forms) if one.value.upper() not in codes and not _is_covered(one, stems)]
        found.append((terms, [Literal(code) for code in dict.fromkeys((*codes, *member.codes))]))
    return found


def _forms(label: Literal, common: set[str]) -> Iterator[Literal]:
    language = language_of(label)
    for words in (label.value.split(), [word for word in label.value.split() if word not in common]):
        if words:
            yield from same_labels(term(" ".join(words), label))
            yield term(" ".join([*words[:-1], stem_term(words[-1], language)]), label)


def _is_covered(one: Literal, stems: list[Literal]) -> bool:
    return any(
        stem != one and one.value.startswith(stem.value[:-1]) and " " not in one.value[len(stem.value) - 1 :]
        for stem in stems
        if stem.language == one.language
    )
