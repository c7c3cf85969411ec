"""Where a language model's server is, which key goes there, and how much of that may be shown."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import SplitResult, unquote, unquote_plus, urlsplit
from urllib.request import getproxies, proxy_bypass

from kpa.errors import KpaError

KEY_VARIABLE = "KPA_JUDGE_KEY"
HUB_ROUTER = "https://router.huggingface.co"
NO_KEY = "no-key"  # given none, `InferenceClient` would send the user's Hugging Face token to any server
SHORTEST_KEY_IN_PATH = 12  # shorter parts are words such as "completions"
_HOST_AND_PORT = re.compile(r"([\w.-]+|\[[0-9a-f:.]+\])(:\d+)?")


@dataclass(frozen=True)
class Address:
    """Any part of a URL but its `origin` may hold a key, so nothing else is shown."""

    origin: str
    url: SplitResult = field(repr=False)
    key: str = field(repr=False)

    @classmethod
    def of(cls, text: str) -> "Address":
        url = _parsed(text.strip())
        origin = f"{url.scheme}://{_host_and_port(url)}"
        return cls(origin, url, _key_for(origin))

    @property
    def is_local(self) -> bool:
        """Whether requests get there without leaving this machine."""
        host = self.url.hostname or ""
        if getproxies().keys() & {self.url.scheme, "all"} and not proxy_bypass(host):
            return False
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    def hiding_keys(self, text: str) -> str:
        url = self.url
        login = f"{unquote(url.username or '')}:{unquote(url.password or '')}"
        secrets = {self.key, url.password or url.username or "", b64encode(login.encode()).decode()}
        secrets |= {part for part in url.path.split("/") if len(part) >= SHORTEST_KEY_IN_PATH}
        secrets |= {pair.partition("=")[2] or pair for pair in url.query.split("&")}
        secrets |= {decode(secret) for secret in secrets for decode in (unquote, unquote_plus)}
        for secret in sorted(filter(str.strip, secrets), key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


def _parsed(text: str) -> SplitResult:
    try:
        url = urlsplit(text)
        is_whole = url.scheme in ("http", "https") and url.port != 0 and _HOST_AND_PORT.fullmatch(_host_and_port(url))
    except ValueError:
        is_whole = False
    # An @ further on means that a password has cut the host short, and would be shown in its place.
    if not is_whole or not re.fullmatch("[!-~]+", text) or text.count("@") > url.netloc.count("@"):
        raise KpaError(
            "--judge-url is not a server's address. Write it in full, as in http://localhost:11434/v1, "
            f"and put any key in {KEY_VARIABLE}."
        )
    return url._replace(fragment="")


def _host_and_port(url: SplitResult) -> str:
    return url.netloc.rpartition("@")[2].lower()


def _key_for(origin: str) -> str:
    from huggingface_hub import get_token

    key = os.environ.get(KEY_VARIABLE, "").strip() or (get_token() if origin == HUB_ROUTER else None) or NO_KEY
    if not (key.isascii() and key.isprintable()):
        raise KpaError(f"The judge's key has a character that no key can have. Copy it into {KEY_VARIABLE} again.")
    return key
