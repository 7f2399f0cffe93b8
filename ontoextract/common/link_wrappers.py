"""Recover a link's real target from the redirect in which a mail filter or a web mailer has wrapped it."""

import re
from urllib.parse import unquote

_MAX_LAYERS = 3
_IN_PARAMETER = re.compile(
    r"""https?://(?: [\w.-]+\.safelinks\.protection\.(?:outlook\.com|office365\.us)/[^?]*
                   | (?:www\.)?google\.[a-z.]+/url
                   | linkprotect\.cudasvc\.com/url
                   | [\w.-]+\.trendmicro\.com(?::443)?/wis/clicktime/v1/query )
        \?(?:[^#]*?&)??(?:url|q|a)=(?P<target>https?(?::|%3A)[^&#]*)""",
    re.IGNORECASE | re.VERBOSE,
)
_PROOFPOINT_2 = re.compile(r"https://urldefense(?:\.proofpoint)?\.com/v2/url\?u=(?P<target>http[^&]*)")
# With an asterisk, characters of the target are encoded elsewhere in the link, which is then left as it is.
_PROOFPOINT_3 = re.compile(r"https://urldefense\.(?:com|us)/v3/__(?P<scheme>https?:)/+(?P<rest>[^*]+?)__;")


def unwrap_link(url: str) -> str:
    """Return the URL to which a known wrapper redirects, and any other URL unchanged."""
    for _ in range(_MAX_LAYERS):  # A forwarded mail has passed several filters.
        if match := _IN_PARAMETER.match(url):
            url = unquote(match["target"])
        elif match := _PROOFPOINT_2.match(url):
            url = unquote(match["target"].replace("-", "%").replace("_", "/"))
        elif match := _PROOFPOINT_3.match(url):
            url = f"{match['scheme']}//{match['rest']}"
        else:
            break
    return url
