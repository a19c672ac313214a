"""Configs, values and paths as people save and type them."""

import shlex
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desk import needs_gnuplot
from harness import BRIEF, PROGRAM, Duffing, assert_same_bits, execute

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)

# Each line of a clean config, with other spellings of its key and of its value.
SPELLINGS = [
    (["omega", "Omega", "Ω", "ω", "\u2126", "--omega"], ["1:2:3:log", "1 : 2 : 3 : LOG"]),
    (["delta", "δ", '"delta"', "Δ"], ["0.001", "1d-3", "1.D\u22123", "10⁻³"]),
    (["alpha", "\u03b1", "ALPHA"], ["-1", "\u22121", "\u20131", "-\u00a01"]),
    (["phase", "φ", "phi"], ["2*pi/3", "2\u00d7π/3", "2 · PI / 3"]),
    (["x0", "X0", "x₀"], ["0.5,1.5", "0.5, 1.5"]),
    (["forcing", "Forcing"], ["cos", "COS"]),
    (["continue"], ["omega", "Omega", "Ω"]),
    (["transient"], ["2"]),
    (["periods", "PERIODS"], ["8", "8d0", "2³"]),
    (["no-plot", "no_plot", "No Plot"], ["yes", "True"]),
]
CLEAN = "".join(f"{keys[0]} = {values[0]}\n" for keys, values in SPELLINGS)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
TYPED = "equation = theta'' = -Gamma*theta' - gamma*sin(theta)^3 + 1e-1*cos(omega*t) - theta'\n"
NAMES = "omega = 1:2:2\nGamma = 0.5\ngamma = 2\ntheta0 = 1\nangle = theta\ncontinue = omega\n"


def run_config(duffing, content, flags=""):
    data = content if isinstance(content, bytes) else content.encode()
    (duffing.folder / "study.ini").write_bytes(data)
    return duffing.run(f"study.ini {flags}")


def assert_same_run(found, expected):
    assert found.attrs["config"] == expected.attrs["config"]
    assert_same_bits(found, expected)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return run_config(Duffing(tmp_path_factory.mktemp("clean")), CLEAN)


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    return run_config(Duffing(tmp_path_factory.mktemp("typed")), TYPED + NAMES, BRIEF)


@st.composite
def untidy_configs(draw):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    def blank():
        return pick("", " ", "\t", "\u00a0", " \u202f", "\u200b")

    lines = []
    for keys, values in SPELLINGS:
        value = pick("{}", '"{}"', "'{}'", "“{}”").format(pick(*values))
        comment = pick("", "# it's", ' ; a = "b"', ";", "\t// Ω: 1,5", " % note", " ! note")
        lines += [
            pick("", "[run]", " [a b] # c", "# x = 1", "; é", "% a", "---"),
            f"{blank()}{pick(*keys)}{blank()}{pick('=', ':')}{blank()}{value}{blank()}{comment}",
        ]
    return pick("\n", "\r\n", "\r").join(lines).encode(pick(*ENCODINGS))


@seeded
@given(untidy_configs())
def test_an_untidy_config_gives_the_clean_ones_result(tmp_path_factory, clean, content):
    assert_same_run(run_config(Duffing(tmp_path_factory.mktemp("untidy")), content), clean)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace("\n", "\r\n").encode(encoding) for encoding in ENCODINGS),
        f"# été\n{CLEAN}".replace(" ", "\u00a0").encode("latin-1"),
        CLEAN.replace("-1", "\u20131").replace("cos", "“cos”").encode("cp1252"),
        CLEAN.replace(" = ", "\t").encode(),
    ],
    ids=[*ENCODINGS, "latin-1", "cp1252", "columns"],
)
def test_encodings_and_columns(duffing, clean, content):
    assert_same_run(run_config(duffing, content), clean)


@pytest.mark.parametrize("spelling", [1, -1])
def test_flags_take_the_same_spellings(duffing, clean, spelling):
    words = [
        f"--{keys[spelling % len(keys)]}={values[spelling % len(values)]}"
        for keys, values in SPELLINGS
    ]
    assert_same_run(duffing.run(shlex.join(words)), clean)


@pytest.mark.parametrize(
    "content",
    [
        NAMES + TYPED,
        "Equation: θ\u2033 = \u2212Γ·θ\u2032 \u2212 \u03b3·sin(θ)³ + 1d-1·cos(Ω·t) \u2212 θ\u2032\n"
        "Ω: 1:2:2\nΓ: 0.5\nset: \u03b3=2\nθ₀: 1\nANGLE: θ\ncontinue: ω",
        *(
            f'equation = {quote}{TYPED[11:-1]}{quote} # it\'s "damped"\n{NAMES}'
            for quote in ["'", '"', ""]
        ),
    ],
    ids=["last", "greek", "single quotes", "double quotes", "no quotes"],
)
def test_a_typed_equation_keeps_its_primes_and_its_case(duffing, typed, content):
    assert_same_run(run_config(duffing, content, BRIEF), typed)


def test_greek_names_in_set(duffing, typed):
    found = run_config(duffing, TYPED + NAMES.replace("0.5", "9"), f"{BRIEF} --set Γ=5d-1")
    assert_same_run(found, typed)


def test_what_looks_like_an_exponent_within_a_name_is_left_alone(duffing):
    result = run_config(duffing, "equation = x' = -k1d2*x\nk1d2 = 1d0,2d0,3d0\ntime = 1")
    assert result["k1d2"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("delta = 0,5", "the comma is ambiguous"),
        ('delta: "0,5"', "the comma is ambiguous"),
        ("delta = 0,2, 0,3", "the commas are ambiguous"),
        ("delta = 1,000,000", "the commas are ambiguous"),
        ("delta = 0.1; 0.2", "the semicolon is ambiguous"),
        ("delta=0.1; gamma=2;", "give each setting a line"),
        ("x0 = 1; y0 = 2 # typed", "give each setting a line"),
        ("gamma = 1,000.5", "the commas are ambiguous"),
        ("delta = 5 %", "cannot follow a number"),
        ("periods = 1.000", "write 1 or 1000"),
        ("periods = 1 000", "cannot follow a number"),
        ("Ω = 2", "omega is repeated: line 1"),
        ("delta 0.1", "key = value"),
        ("delta 0:1:5", "key = value"),
        ("= 1", "key is missing"),
        ('delta = "0.1', "closing quote"),
        ("x'' = -x", 'after "equation ="'),
        ("delta = \x01", "not plain text"),
        ("equation = x' = -x +", "a value is missing"),
        ("equation = x'' = cos(Ω*t) - ω*x", "Ω is ambiguous"),
        ("perods = 5\nequation = x' = -rho*x", "did you mean periods?"),
        ("Rho = 5\nequation = x' = -rho*x", "did you mean rho?"),
        ("Y0 = 5\nequation = y' = -y", "did you mean y0?"),
        ("y = 5\nequation = y' = -y", "its start is called y0"),
        ("delta = 0:1:4000000001", "limit of 4000000000"),
        ("delta = 0:1:2^64", "limit of 4000000000"),
        ("periods = 2^32+5", "limit of 1000000000"),
        ("periods = 2^31", "limit of 1000000000"),
        ("steps = 2^22+1", "limit of 4194304"),
        ("seed = 18446744073709551616", "a seed is a whole number"),
        ("delta = 1d999", "finite"),
        pytest.param("angle = " + "x," * 33000, "limit of 64000", id="long"),
    ],
)
def test_what_is_ambiguous_or_too_large_gets_file_line_and_cause(duffing, line, cause):
    (duffing.folder / "study.ini").write_bytes(f"omega = 1\r\n[run]\r{line}".encode())
    message = duffing.call("study.ini", status=2).stderr
    assert message.startswith("duffing: study.ini:3: ")
    assert cause in message
    assert duffing.files() == ["study.ini"]


@pytest.mark.parametrize("faulty", [1, 3, 6])
def test_a_slip_in_an_equation_of_several_lines_gets_its_own_line(duffing, faulty):
    lines = ["equation = x' = y", "time = 1", "equation = y' = z", "equation =", ""]
    lines.append("equation = z' = -x")
    lines[faulty - 1] += " * * 2"
    (duffing.folder / "study.ini").write_text("\n".join(lines))
    assert duffing.call("study.ini", status=2).stderr.startswith(f"duffing: study.ini:{faulty}: ")


@pytest.mark.parametrize("remark", ["delta = 0.2", "default = 0", "gamma = 8 gives chaos"])
def test_a_remark_after_a_semicolon_may_hold_an_equals_sign(duffing, remark):
    result = run_config(duffing, f"omega = 1\ndelta = 0.1 ; {remark}", BRIEF)
    assert {"delta = 0.1", "gamma = 1"} <= set(result.attrs["config"].splitlines())


def test_a_frequency_that_is_not_positive_is_laid_at_its_own_door(duffing):
    (duffing.folder / "-a.ini").write_text("delta = 0.1\nomega = 0,5,1,5")
    assert duffing.call("-a.ini", status=2).stderr.startswith("duffing: -a.ini:2: omega must")
    assert duffing.call("-a.ini --omega 0", status=2).stderr.startswith("duffing: --omega: ")


def test_a_config_has_a_limit_on_its_size(duffing):
    content = b"omega = 1\n#".ljust(16_000_000)
    run_config(duffing, content, BRIEF)
    (duffing.folder / "study.ini").write_bytes(content + b" ")
    assert "limit of 16 MB" in duffing.call("study.ini", status=2).stderr


@seeded
@given(st.integers(0, len(CLEAN)), st.binary(min_size=1, max_size=4))
def test_a_damaged_config_runs_or_is_refused(tmp_path_factory, place, damage):
    folder = tmp_path_factory.mktemp("damaged")
    (folder / "study.ini").write_bytes(CLEAN[:place].encode() + damage + CLEAN[place:].encode())
    words = [PROGRAM, "study.ini", "--backend", "cpu", "--steps", "8", *BRIEF.split()]
    done = execute(words, cwd=folder, errors="replace")
    assert done.returncode in (0, 2), done.stderr


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ω\u22121d3\u00a0a#b;c%.h5 # note", "Ω\u22121d3\u00a0a#b;c%.h5"),
        ('"a #1.h5" ; note', "a #1.h5"),
        ("it's: a=b.h5", "it's: a=b.h5"),
    ],
)
def test_a_path_in_a_config_is_not_respelt(duffing, text, name):
    (duffing.folder / "study.ini").write_bytes(f"{CLEAN}output = {text}".encode())
    duffing.call("study.ini --backend cpu")
    assert set(duffing.files()) == {"study.ini", name}


@needs_gnuplot
@pytest.mark.parametrize(
    "name", ["<touch ran", "-a b", "`touch ran` $(touch ran) $HOME", 'it\'s "Ωü" a_b^c @d %s']
)
def test_an_odd_config_name_gives_the_right_files_and_titles_and_runs_nothing(duffing, name):
    def drawn(stem):
        (duffing.folder / f"{stem}.ini").write_text("omega = 1:2:3\nlyapunov = none\n")
        words = [f"--plots={stem}", "--format", "svg", "--", f"{stem}.ini"]
        duffing.call(f"--backend cpu {BRIEF} {shlex.join(words)}")
        picture = ElementTree.parse(duffing.folder / stem / f"{stem}-bifurcation.svg")
        return "".join(picture.getroot().itertext())

    assert drawn(name) == drawn("plain").replace("plain", name)
    assert set(duffing.files()) == {
        path
        for stem in (name, "plain")
        for path in (f"{stem}.ini", f"output/{stem}.h5", f"{stem}/{stem}-bifurcation.svg")
    }


def test_a_stored_option_is_not_taken_for_a_default_of_its_name(duffing):
    result = duffing.run("""--equation "tol = 1; x' = -tol*x" --x0 1 --time 1 --tol 1e-6""")
    (duffing.folder / "again.ini").write_text(result.attrs["config"])
    assert duffing.run("again.ini")["state"].tolist() == result["state"].tolist()
