"""Seeded formulas that have a bounded value wherever x and a are between −2 and 3."""

_LEAVES = ("x", "x", "x", "a", "0.5", "2", "0.3", "pi")
_FORMS = (
    *("{} + {}", "{} - {}", "{} * {}", "-{}", "({})", "({})^2", "-({})**3", "2^-abs({})"),
    *("{} / (1 + abs({}))", "min({}, {})", "max({}, {}, 0)", "sqrt(abs({}))", "exp(sin({}))"),
    *(
        "log(2 + cos({}))",
        "log2(1 + ({})^2)",
        "floor(3.1*sin({}))",
        "({} > 0.41)",
        "(x <= {} + 0.011)",
    ),
    *("(0.21 < x < {})", "(x >= 0.5)", "abs({})^0.7"),
)


def random_formula(rng, depth=3):
    if not depth:
        return rng.choice(_LEAVES)
    form = rng.choice(_FORMS)
    return form.format(*(random_formula(rng, rng.randrange(depth)) for _ in range(2)))
