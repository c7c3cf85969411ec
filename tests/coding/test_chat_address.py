"""Addresses are only read here; none is contacted."""

import pytest

from kpa.coding.chat_address import KEY_VARIABLE, NO_KEY, Address
from kpa.errors import KpaError


@pytest.fixture(autouse=True)
def _logged_in_to_the_hub_with_no_key_or_proxy(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_dummy")
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.setenv(name, "")


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://router.huggingface.co/v1", "hf_dummy"),
        ("HTTPS://Router.HuggingFace.co/together/v1", "hf_dummy"),
        ("http://router.huggingface.co/v1", NO_KEY),
        ("https://router.huggingface.co.example.org/v1", NO_KEY),
        ("https://router.huggingface.co@example.org/v1", NO_KEY),
        ("http://localhost:11434", NO_KEY),
    ],
)
def test_the_hub_token_is_only_for_the_hub(url, key):
    assert Address.of(url).key == key


@pytest.mark.parametrize(
    "url",
    [
        *("", "localhost:11434", "ftp://secret.example.org", "http://", "http://[secret", "http://me:secret"),
        *("http://secret/x@example.org", "http://example.org/a secret", "http://example.org:99999?key=secret"),
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(url):
    with pytest.raises(KpaError, match="Write it in full") as raised:
        Address.of(url)
    assert "secret" not in str(raised.value)


def test_a_key_that_cannot_be_sent_is_refused_and_not_repeated(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "secret\nkey")
    with pytest.raises(KpaError, match=KEY_VARIABLE) as raised:
        Address.of("http://localhost")
    assert "secret" not in str(raised.value)


def test_only_loopback_without_a_proxy_is_this_machine(monkeypatch):
    hosts = ["localhost", "127.0.0.1:8080", "[::1]:8080", "localhost.example.org", "192.0.2.1"]
    assert [Address.of(f"http://{host}").is_local for host in hosts] == [True, True, True, False, False]
    monkeypatch.setenv("http_proxy", "http://proxy.example.org")
    assert not Address.of("http://localhost").is_local
    monkeypatch.setenv("no_proxy", "localhost")
    assert Address.of("http://localhost").is_local
