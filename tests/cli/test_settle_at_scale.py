"""A million points of each of several systems, settled and run in full. With -s it prints what
docs/performance.md reports."""

import numpy as np
import pytest

from harness import Duffing, backends, typed

SIDE = 1024
SHORT = "--transient 100 --periods 200"
PENDULUM = typed("x'' = -0.2*x' - sin(x) + gamma*sin(omega*t)") + " --angle x"
LORENZ = typed("x' = s*(y-x); y' = x*(rho-z)-y; z' = x*y-8/3*z", x0=1)
BRUSSELATOR = typed("x' = a - (b + 1)*x + x^2*y; y' = b*x - x^2*y", x0=1, y0=1)
HENON = typed("x[n+1] = 1 - a*x^2 + y; y[n+1] = b*x")

# Each has what could end too early: saddles on fractal borders, transient chaos, intermittency,
# or an attractor that is about to lose its stability.
CHARTS = {
    "double-well": f"--alpha -1 --delta 0.3 --gamma 0.2:0.7:{SIDE} --omega 0.8:2:{SIDE} {SHORT}",
    "pendulum": f"{PENDULUM} --gamma 0.2:2:{SIDE} --omega 0.5:1.5:{SIDE} --steps 128 {SHORT}",
    "lorenz": f"{LORENZ} --set rho=10:25:{SIDE} --set s=6:14:{SIDE} --transient 100 --time 50",
    "brusselator": f"{BRUSSELATOR} --set a=0.5:1.5:{SIDE} --set b=1:4:{SIDE} --time 200",
    "henon": f"{HENON} --set a=0:1.5:{SIDE} --set b=-0.4:0.4:{SIDE} --periods 20000",
}
LABELS = ["status", "regime", "period"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", CHARTS)
def test_no_answer_in_a_million_changes(tmp_path, name):
    program = Duffing(tmp_path, backends()[-1])
    on, off = (
        program.run(f"{CHARTS[name]} --poincare 0 --trajectory 0 --settle {word}")
        for word in ("on", "off")
    )
    early = on["time_run"] < off["time_run"]
    size = np.maximum(np.abs(off["state"]).max(axis=-1), off["amplitude"])
    moved = np.abs(on["state"] - off["state"]).max(axis=-1) / size
    differing = {label: int((on[label] != off[label]).sum()) for label in LABELS}
    print(f"\n{name}: {early.sum()} of {early.size} settle; labels that differ: {differing}")
    print(
        f"{(moved > 1e-6).sum()} states move by 1e-6 of their size, at most {np.nanmax(moved):.1e}"
    )
    assert early.mean() > 0.1
    assert not any(differing.values())
    assert np.nanmax(moved) <= 1e-6
