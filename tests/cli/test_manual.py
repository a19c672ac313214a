"""The manual, run as it is written.

Each page runs from top to bottom in an empty folder. An indented block is shell commands, and a
`python` block a script. An `ini` block is saved under the name in its first line. A `text` block
quotes what the block before it printed, with ... for what it leaves out.
"""

import os
import re
import sys
import textwrap

import pytest

from desk import needs_gnuplot
from harness import BRIEF, BUILD, PROGRAM, ROOT, execute
from installed import PACKAGE, succeed
from test_configs import SMALLER
from test_file import XARRAY_ENGINES

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCK = re.compile(r"^```(\w*)\n((?s:.*?))^```$|(?<=\n\n)((?: {4}.*\n)+)", re.M)
NAMED_FILE = re.compile(r'[`"]((?:output/|plots/|paper/)[^\s`"A-Z]+|\w+\.pdf)[`"]')

# These build, install or need MPI. Other tests run the examples of library.md and python.md.
NOT_RUN = re.compile(r"^(sudo |make\b|pip |mpirun ).*\n", re.M)
FOR_USERS = sorted(set(PAGES) - {"architecture.md", "library.md", "python.md"})

# Commands that take more than a few seconds get fewer points. None of them has its output quoted.
SHORTER = {":1024": ":8", "0:200:4096": "0:200:8", ":720": ":12", ":360": ":12", ":180": ":9"} | {
    f"configs/{name}.ini": f"configs/{name}.ini {flags}" for name, flags in SMALLER.items()
}


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks_of(page):
    """The language and the text of each."""
    return [
        ("shell", textwrap.dedent(indented)) if indented else (language, fenced)
        for language, fenced, indented in BLOCK.findall(text_of(page))
    ]


def shortened(text):
    for long, short in SHORTER.items():
        text = text.replace(long, short)
    return text


def pattern_of(quote):
    """Whole lines, in order. A line of ... stands for any number of them."""
    lines = [
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in quote.splitlines()
    ]
    return re.compile("^" + "".join(lines), re.M)


def run_block(language, text, quote, folder):
    env = {"PATH": f"{BUILD}:{os.environ['PATH']}", "DUFFING_BENCH_SECONDS": 0.02} | PACKAGE
    if language == "python":
        words = [sys.executable, "-c", text]
    else:
        words = ["bash", "-e", "-o", "pipefail", "-c", NOT_RUN.sub("", shortened(text))]
    done = execute(words, cwd=folder, env=env)
    story = f"{text}\n{done.stdout}{done.stderr}"
    refused = re.match(r"duffing: (?!warning)", quote)
    assert done.returncode == (2 if refused else 0), story
    assert pattern_of(quote).search(done.stderr if quote.startswith("duffing:") else done.stdout), (
        f"{story}\ndoes not have\n{quote}"
    )
    assert "warning" in quote or "duffing: warning" not in done.stderr, story


@pytest.mark.heavy
@pytest.mark.thorough
@needs_gnuplot
@pytest.mark.parametrize("page", FOR_USERS)
def test_the_commands_do_what_the_page_says(page, tmp_path):
    (tmp_path / "configs").symlink_to(ROOT / "configs")
    blocks = blocks_of(page)
    for (language, text), (following, quote) in zip(blocks, [*blocks[1:], ("", "")], strict=False):
        if language == "ini":
            (tmp_path / text.split()[1]).write_text(shortened(text), encoding="utf-8")
        elif language in ("shell", "python") and (XARRAY_ENGINES or "xarray" not in text):
            run_block(language, text, quote if following == "text" else "", tmp_path)
    named = NAMED_FILE.findall(text_of(page))
    assert [name for name in named if not any(tmp_path.glob(name))] == []


@pytest.mark.parametrize("page", FOR_USERS)
def test_every_quote_follows_a_command(page):
    languages = [language for language, _ in blocks_of(page)]
    before = {a for a, b in zip(["", *languages], languages, strict=False) if b == "text"}
    assert before <= {"shell", "python"}


def test_the_reference_of_options_is_up_to_date():
    with (ROOT / "packaging/options.md.in").open() as template:
        fresh = succeed([BUILD / "packaging/describe"], stdin=template).stdout
    assert text_of("options.md") == fresh, "run make reference"


def test_every_flag_in_the_manual_exists():
    flag = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")
    ours = {"--help", *flag.findall(succeed([PROGRAM, "--help-all"]).stdout)}
    ours |= set(flag.findall(succeed([PROGRAM, "--help"]).stdout))
    of_mpi_and_slurm = {"--bind-to", "--gpus-per-task", "--gpu-bind"}
    for page in FOR_USERS:
        text = re.sub(r"^#SBATCH.*", "", text_of(page), flags=re.M)
        assert set(flag.findall(text)) - ours - of_mpi_and_slurm == set(), page


def resolves(folder, link):
    name, _, anchor = link.partition("#")
    if not anchor or not (folder / name).exists():
        return (folder / name).exists()
    prose = BLOCK.sub("", (folder / name).read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return anchor in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^\s)]+)", BLOCK.sub("", text_of(page)))
    links = [page + link if link.startswith("#") else link for link in links]
    assert [link for link in links if not resolves(PAGES[page].parent, link)] == []


def test_the_pages_that_the_source_names_exist():
    folders = ["include", "kernels", "mk", "packaging", "scripts", "src"]
    files = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file()]
    source = "".join(path.read_text(encoding="utf-8", errors="ignore") for path in files)
    links = re.findall(r"docs/\w+\.md(?:#[\w-]+)?", source)
    assert links
    assert [link for link in links if not resolves(ROOT, link)] == []


def test_the_readme_lists_every_page_and_names_the_test_command():
    listed = re.findall(r"^\| \[\w+\]\(docs/(\S+)\)", text_of("README.md"), re.M)
    assert {"README.md", *listed} == set(PAGES)
    assert "\n    make test" in text_of("README.md")


@pytest.mark.parametrize(
    "line",
    [
        f"--omega 1 --delta 0.3 --x0 0:1:5 {BRIEF}",
        f"--omega 1:2:2 --continue omega --ensemble 2 {BRIEF}",
        """--equation "x'' = -x" --x0 1 --time 20""",
    ],
)
def test_every_dataset_scale_and_attribute_is_described(duffing, line):
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", text_of("results.md"), re.M))
    result = duffing.run(line)
    assert {*result, *result.attrs} <= set(re.findall(r"`(\w+)`", first_cells))
