"""A lesson's text: the Markdown at the top of its file, filled in with computed numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pruning.errors import InputError, unknown

FOLDER = Path(__file__).parent

_DOCSTRING = re.compile(r'r?"""(.*?)"""\s*^(?:from |import |#)', re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_HEADING = re.compile(r"(#{1,2})\s+(.*\S)\s*")
_OPTION = re.compile(r"^[-*] \[([ xX])\] +(.*\S)\s*$", re.MULTILINE)
# Loose on purpose, to catch a lost brace as well.
_PLACEHOLDER = re.compile(r"(\{\{?)([^{}]*)(\}\}?)|\{\{[^\s{}]*")


@dataclass
class Script:
    """The filled-in text by section, and the `problems` of its file in plain words.

    The title is the section "title", and what follows it is "idea".
    """

    file: str
    sections: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        """As plain text."""
        return re.sub(r"\\(.)", r"\1", self.section("title"))

    def section(self, name: str, case: str = "") -> str:
        """The section's variant for this case if there is one, or else the plain section."""
        for heading in (f"{name}: {case}", name):
            if heading in self.sections:
                return self.sections[heading].strip()
        if name in ("title", "idea"):
            remedy = "a first line such as '# My title'"
        else:
            remedy = f"a section headed '## {name.capitalize()}'"
        self._report(f"{self.file} has no {name}. Add {remedy}.")
        return ""

    def question(self) -> tuple[str, list[tuple[str, bool]]]:
        """The question, and the options that follow it as a task list, with which are right."""
        text = self.section("question")
        options = [(words, mark != " ") for mark, words in _OPTION.findall(text)]
        if options and not any(is_right for _, is_right in options):
            self._report(f"{self.file} marks no option as right. Start one with '- [x]'.")
        return _OPTION.sub("", text).strip(), options

    def _report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)


def load(name: str, facts: Mapping[str, object]) -> Script:
    """Read a lesson's file afresh, so that an edit shows at the next click."""
    path = FOLDER / f"{name}.py"
    try:
        source = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(
            f"Cannot read the lesson's text, {path.name}: {error.strerror}. "
            "Put the file back in pruning/lessons."
        ) from None
    if not (found := _DOCSTRING.match(source)):
        raise InputError(f'{path.name} must begin with its text, between lines of r""" and """.')
    return parse(found[1], path.name, facts)


def parse(text: str, file: str, facts: Mapping[str, object]) -> Script:
    """Split `text` into sections and fill in `facts`."""
    script, heading = Script(file), "idea"
    # A comment leaves its line breaks behind, so that line numbers stay true.
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    for number, line in enumerate(text.splitlines(), start=1):
        line, problems = _fill(line, facts)
        script.problems += [f"{file}, line {number}: {problem}" for problem in problems]
        match = _HEADING.fullmatch(line)
        if match and match[1] == "#":
            script.sections["title"], heading = match[2], "idea"
        elif match:
            heading = ": ".join(part.strip() for part in match[2].lower().split(":"))
        script.sections[heading] = script.sections.get(heading, "") + ("" if match else f"{line}\n")
    return script


def escaped(fact: object) -> str:
    """Anyone's text, with no character left that Markdown or LaTeX would act on."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(fact).split()))


@lru_cache(2048)
def as_html(markdown: str) -> str:
    """Formulas become MathML, which browsers draw with no script and no font of ours."""
    return _markdown().render(markdown)


@cache
def _markdown() -> Any:
    from latex2mathml.converter import convert
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(latex: str, options: dict[str, bool]) -> str:
        return convert(latex, display="block" if options["display_mode"] else "inline")

    return MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, renderer=formula)


def _fill(line: str, facts: Mapping[str, object]) -> tuple[str, list[str]]:
    problems = []

    def replace(match: re.Match[str]) -> str:
        name = (match[2] or "").strip()
        if (match[1], match[3]) == ("{{", "}}"):
            if name in facts:
                return escaped(facts[name])
            problems.append(str(unknown("placeholder", name, facts)))
        elif name in facts or match[0].startswith("{{"):  # Other braces may be LaTeX's.
            problems.append(f"{match[0]} needs two braces on each side, as in {{{{name}}}}.")
        return match[0]

    return _PLACEHOLDER.sub(replace, line), problems
