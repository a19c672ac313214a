"""Constants that drop out of a typed equation's code change no bit."""

from equations import DUFFING, GENERAL
from harness import assert_same_bits, typed

SHORT = "--transient 2 --periods 10"


def test_constants_of_0_and_1_drop_out_of_the_code_without_changing_a_bit(run):
    line = f"{DUFFING} {GENERAL} --omega 1.88 {SHORT}"
    sweep = run(f"{line} --delta 0,0.1 --alpha -1,0.5 --beta 1,1.5 --gamma 1,1.5 --phase 0,0.4")
    alone = run(f"{line} --delta 0 --alpha -1 --beta 1 --gamma 1 --phase 0")
    assert_same_bits(alone, sweep.at(delta=0, alpha=0, beta=0, gamma=0, phase=0))


def test_what_a_constant_of_0_leaves_behind_is_still_worked_out_in_floats(run):
    line = typed("x' = (0.1+a*x)*(0.3+a*x)*cos(0.7+a*x) - exp(1+a*x)*x/(7+a*x)")
    line += " --time 1 --dt 0.5 --precision single --lyapunov none --x0 -1:1:32"
    sweep = run(f"{line} --set a=0,0.1")
    assert_same_bits(run(f"{line} --set a=0"), sweep.at(a=0))
