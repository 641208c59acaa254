from tests.explorer.reading import message_in


def test_it_opens_as_the_flags_say(command, tmp_path):
    file = tmp_path / "iris.html"
    flags = "--models 8 --method bsmar --option o=0.1 --step 2 --hide"
    assert command("handout", "iris", *flags.split(), "-o", file)[0] == 0
    view = message_in(file.read_text("utf-8"))["usual"]
    assert view == {"method": "BSMAR", "o": "0.1", "step": "2", "hide": "answer"}


def test_it_writes_only_html(command, tmp_path):
    code, _, errors = command("handout", "iris", "-o", tmp_path / "iris.pdf")
    assert code == 2
    assert "html" in errors
