import re
import threading

import pytest

from tests.hub.stand_in import HOST, TOKEN, Hub, reaching_only


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A new stand-in, an empty cache and a dummy token. No other host can be reached."""
    from huggingface_hub import close_session, constants, hf_api

    server = Hub()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    home = tmp_path / "hf-home"
    environment = {
        "HF_ENDPOINT": server.url,
        "HF_TOKEN": TOKEN,
        "HF_HOME": str(home),
        "HF_HUB_DISABLE_XET": "1",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        "no_proxy": HOST,
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    # This process has read the environment already, when it imported the client.
    settings = {
        "ENDPOINT": server.url,
        "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(home / "hub"),
        "HF_TOKEN_PATH": str(home / "token"),
        "HF_HUB_DISABLE_XET": True,
        "HF_HUB_OFFLINE": False,
    }
    for name, value in settings.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr(hf_api.api, "endpoint", server.url)
    monkeypatch.setattr("transformers.utils.hub._hf_api", None)
    close_session()
    with server, reaching_only(server.server_port):
        yield server
        server.shutdown()
    close_session()


@pytest.fixture
def command():
    """Run `kpa` in this process."""
    from kpa.cli import main

    return lambda *words: main([str(word) for word in words])


@pytest.fixture
def refusal(capsys):
    """The message with which a call ends."""

    def message(function, *arguments):
        with pytest.raises(SystemExit, match="1"):
            function(*arguments)
        return capsys.readouterr().err.rpartition("error: ")[2]

    return message


@pytest.fixture
def run_example():
    """Run the first Python block of a card, and return its variables."""

    def run(card):
        variables = {}
        exec(re.search(r"```python\n(.*?)```", card, re.DOTALL)[1], variables)
        return variables

    return run


@pytest.fixture(scope="session")
def kph_flags(tiny_backbone, tmp_path_factory):
    """Flags of a short training run of run_kph.py, on gold of two topics."""
    from kpa.hierarchy.forest import Hierarchy
    from kpa.hierarchy.jsonl import Topic, write_topics
    from tests.hierarchy.tiny import save_nli

    folder = tmp_path_factory.mktemp("gold")
    gold = Hierarchy(("it costs money", "it is safe", "it saves time"), ((0,), (1,), (2,)), (1, None, None))
    write_topics(folder / "ThinkP.jsonl", [Topic(name, "Cafe", gold) for name in "ab"])
    nli = save_nli(tiny_backbone("bert", 1), folder / "nli")
    flags = ["--data_dir", folder, "--precision", "fp32", "--do_train", "--written_trees", "--max_steps", 1]
    flags += ["--model_name_or_path", nli, "--similarity_model", nli, "--neighbours", 1, "--lora_rank", 2]
    return [str(flag) for flag in flags]
