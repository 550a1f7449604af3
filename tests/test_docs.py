"""The manual's examples run, and the links, files and commands that it names exist."""

import dataclasses
import inspect
import re
import shlex
from pathlib import Path

import pytest
import typer.main

from heartline import Companion, build_graph, records
from heartline.cli.app import app
from heartline.companion import TurnOptions
from tests.endpoint import MockEndpoint

ROOT = Path(__file__).parent.parent
READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
DOCS = sorted((ROOT / "docs").glob("*.md"))
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)

# What a page's fragments take for granted.
GIVEN = {
    "agents.md": """
from langchain.agents import create_agent
from langgraph.graph import MessagesState, StateGraph
from heartline import Companion, build_graph
from tests.fakes import FakeChat
her, model, parent = Companion(), FakeChat(), StateGraph(MessagesState)
""",
    "langsmith.md": """
import langsmith
from heartline import Companion
her, text = Companion(), "Good evening."
""",
}
# Sketches round another vendor's models, and round a server, which tests/platform runs for real.
NOT_RUN = ("models.md", "server.md")


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page, *languages):
    return [code for language, code in FENCE.findall(read(page)) if language in languages]


def prose(page):
    return FENCE.sub("", read(page))


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """One embedder and cache for all pages, so that the mood reader is fitted once."""
    with MockEndpoint(reply="Mm.", width=256) as endpoint:
        cache = str(tmp_path_factory.mktemp("cache"))
        yield endpoint.environment | {"HEARTLINE_CACHE": cache, "HEARTLINE_EMBEDDING_DEADLINE": "30"}


@each([page for page in READMES + DOCS if blocks(page, "python") and page.name not in NOT_RUN])
def test_examples_run_and_print_what_their_comments_say(page, environment, tmp_path, monkeypatch, capsys):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    Path("old-chats.csv").write_text("time,role,text\n2026-05-01T10:00,user,I keep bees.\n")
    given = {}
    exec(GIVEN.get(page.name, ""), given)
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), dict(given))
        printed = capsys.readouterr().out.splitlines()
        if promised := re.findall(r"^ *# (.*)", code, re.M):
            assert printed == promised
    if given.get("her"):
        given["her"].close()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    found = re.findall(r"\]\(([^)\s]+)\)", prose(page))
    return [link for link in found if "://" not in link]


@each(READMES + DOCS)
def test_links_lead_somewhere(page):
    def leads_somewhere(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not leads_somewhere(link)] == []


@each(READMES + DOCS)
def test_the_source_files_that_are_named_exist(page):
    files = re.findall(r"(?<![\w/.])(?:\w+/)+\w+\.py\b", read(page))
    files += [module.replace(".", "/") for module in re.findall(r"python -m ([\w.]+)", read(page))]
    places = [(ROOT / file, ROOT / f"{file}.py", ROOT / "heartline" / file) for file in files]
    assert [paths[0] for paths in places if not any(path.exists() for path in paths)] == []


@each(READMES)
def test_a_readme_links_to_every_page_and_to_the_other_readme(page):
    assert {ROOT / link for link in links(page)} >= {*DOCS, *READMES} - {page}


@each(READMES)
def test_ci_runs_a_readmes_test_command(page):
    (line,) = [line for code in blocks(page, "sh") for line in code.splitlines() if "pytest" in line]
    assert read(ROOT / ".ci/run").rstrip().endswith(line.partition("#")[0].strip())


def unknown_words(line):
    """Those of a command's words that name no subcommand or option."""
    command, unknown = typer.main.get_command(app), []
    for word in shlex.split(re.sub(r"[\[\]]", "", line), comments=True):
        if word.startswith("-"):
            options = [name for one in command.params for name in (*one.opts, *one.secondary_opts)]
            unknown += [word] * (word not in (*options, "--help"))
        elif (subcommands := getattr(command, "commands", None)) and word != "COMMAND":
            unknown += [word] * (word not in subcommands)
            command = subcommands.get(word, command)
    return unknown


def commands_in_tables():
    """The page on the command line leaves out the program's name there."""
    tables = re.findall(r"^\| Command \|.*\n((?:\|.*\n)+)", read(ROOT / "docs/command-line.md"), re.M)
    cells = [row.split(" | ")[0] for table in tables for row in table.splitlines()]
    return [span for cell in cells for span in spans(cell) if not span.startswith("/")]


def commands(page):
    lines = spans(prose(page)) + "".join(blocks(page, "sh", "console")).splitlines()
    found = (re.search(r"(?:^|\$ |\| |uv run )heartline\s+(.*)", line, re.S) for line in lines)
    return [match[1] for match in found if match]


def test_the_commands_and_options_that_are_named_exist():
    assert unknown_words("chatt") + unknown_words("keys add --onwer") == ["chatt", "--onwer"]
    named = commands_in_tables() + [line for page in READMES + DOCS for line in commands(page)]
    assert {line: unknown for line in named if (unknown := unknown_words(line))} == {}
    assert {line.split()[0] for line in named} >= set(typer.main.get_command(app).commands)


def test_the_drawing_is_the_graphs_own():
    drawing = build_graph().compile().get_graph().draw_mermaid()
    assert blocks(ROOT / "docs/architecture.md", "mermaid") == [drawing]


def test_the_python_page_names_every_method_option_and_field():
    page = prose(ROOT / "docs/python.md")
    named = {span.partition("(")[0] for span in spans(page)}
    public = {name for name in dir(Companion) if not name.startswith("_")}
    assert (public | set(TurnOptions.__annotations__)) - named == set()
    for name, record in inspect.getmembers(records, dataclasses.is_dataclass):
        row = re.search(rf"^\| `{name}` \|.*", page, re.M)
        assert row, name
        assert {field.name for field in dataclasses.fields(record)} <= set(spans(row[0]))
