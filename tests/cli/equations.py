"""Typed equations that several tests share. Each new one costs a second or two to compile, and so
does each new way to use it: another method, precision, section or --lyapunov, or a constant that
is 0, 1 or -1 throughout a run."""

from harness import typed

TABLE = typed("x'' = a*sin(omega*t) - 1; when x < 0: x' = -0.6*x'")
LAG = typed("x' = k*(cos(omega*t) - x)") + " --omega 1 --transient 5 --periods 20"
LORENZ = typed("x' = 10*(y-x); y' = x*(rho-z)-y; z' = x*y-8/3*z", rho=28, x0=1, y0=1, z0=1)
ROSSLER = typed("x' = -y-z; y' = x+0.2*y; z' = 0.2+z*(x-5.7)", x0=1, y0=1)
PENDULUM = typed("x'' = -delta*x' - sin(x) + gamma*sin(omega*t)", dx0=2)
PENDULUM += " --delta 0.05 --gamma 0.6 --omega 0.7 --angle x"
DUFFING = typed("x'' + delta*x' + alpha*x + beta*x^3 = gamma*sin(omega*t + phase)")
GENERAL = "--delta 0.1 --alpha -0.7 --beta 0.9 --gamma 2.3 --phase 0.4 --x0 0.3 --v0 -0.2"
TWO_WELLS = typed("x'' = -delta*x' + x - x^3", delta=0.25)
HENON_HEILES = typed("x'' = -x - 2*x*y; y'' = -y - x^2 + y^2") + " --method split6 --section x=0"
DRIFT = typed("x' = 1") + " --lyapunov none"

# Eight van der Pol oscillators in a ring.
CHAIN = typed(
    "; ".join(
        f"{name}'' = mu*(1-{name}^2)*{name}' - {name}^3 + 0.3*({before}-{name})"
        for name, before in zip("abcdefgh", "habcdefg", strict=True)
    ),
    mu=0.5,
    a0=1,
    c0=-0.5,
    df0=0.7,
)
LOGISTIC = typed("x[n+1] = r*x[n]*(1 - x[n]); x0 = 0.3")
HENON = typed("x[n+1] = 1 - a*x^2 + y; y[n+1] = 0.3*x; a = 1.4")
MACKEY_GLASS = typed("x' = 0.2*x(t - tau)/(1 + x(t - tau)^10) - 0.1*x; x0 = 1.2")
