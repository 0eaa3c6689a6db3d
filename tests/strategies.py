"""Random floors and workflows, over a vocabulary small enough for things to collide."""

from hypothesis import strategies as st

VALUES = {
    "language": ["hi", "en", "FR"],
    "country": ["IN", "br"],
    "segment": ["vip", "new"],
    "priority": ["high", "low"],
}
MATCHED = ("language", "country", "segment")
SPANS = st.sampled_from([0, 30, 60, 600])


def spelling(name):
    return st.sampled_from(VALUES[name]).flatmap(lambda value: st.sampled_from([value, value.swapcase(), f" {value}"]))


attributes = st.fixed_dictionaries(
    {},
    optional={
        **{name: spelling(name) for name in ("language", "country", "priority")},
        "segment": st.lists(spelling("segment"), max_size=2),
    },
)
tickets = st.fixed_dictionaries(
    {
        "attributes": attributes,
        "age": st.sampled_from([0, 10, 30, 45, 60, 599, 600, 5000]),
        "due_in": st.sampled_from([None, None, -30, 0, 10, 30, 60, 61, 900]),
        "data": st.fixed_dictionaries({"value": st.integers(0, 3)}),
    }
)


def skills_for(name):
    skill = st.fixed_dictionaries(
        {"value": st.sampled_from([*VALUES[name], "*", "*"]), "level": st.none() | st.integers(1, 5)}
    )
    return st.lists(skill, min_size=1, max_size=3, unique_by=lambda skill: skill["value"])


skill_sets = st.lists(
    st.fixed_dictionaries({"language": skills_for("language")}, optional={n: skills_for(n) for n in MATCHED[1:]}),
    min_size=1,
    max_size=3,
)


def comparisons(name):
    field = st.sampled_from([f"ticket.{name}"] * 3 + [f"agent.{name}"])
    return st.one_of(
        st.fixed_dictionaries({"field": field, "op": st.just("is"), "value": spelling(name)}),
        st.fixed_dictionaries({"field": field, "op": st.just("in"), "value": st.lists(spelling(name), max_size=2)}),
        st.fixed_dictionaries({"field": field, "op": st.just("exists")}),
    )


conditions = st.recursive(
    st.sampled_from(list(VALUES)).flatmap(comparisons),
    lambda inner: st.one_of(
        st.fixed_dictionaries({"all": st.lists(inner, max_size=2)}),
        st.fixed_dictionaries({"any": st.lists(inner, max_size=2)}),
        st.fixed_dictionaries({"not": inner}),
    ),
    max_leaves=3,
)
_group = st.fixed_dictionaries(
    {},
    optional={
        "when": conditions,
        "min_wait_seconds": SPANS,
        "due_within_seconds": SPANS,
        "relax": st.lists(st.sampled_from(MATCHED), max_size=2, unique=True),
        "enabled": st.sampled_from([True, True, False]),
    },
)
groups = st.builds(
    lambda some, last: [{"name": f"g{at}", **group} for at, group in enumerate([*some, last])],
    st.lists(_group, max_size=3),
    st.sampled_from([{}, {"relax": list(MATCHED)}]),
)


def scorer(name, **parameters):
    optional = {"when": conditions, "enabled": st.sampled_from([True, True, False])}
    return st.fixed_dictionaries({"scorer": st.just(name), **parameters}, optional=optional)


boosts = st.sampled_from([-600_000, -15_000, 15_000, 10**7])
built_in_scorers = st.one_of(
    scorer("age"),
    scorer("add", ms=boosts),
    scorer("multiply", factor=st.sampled_from([0.5, 2, 100])),
    scorer("proficiency", ms_per_level=boosts),
    scorer("deadline", within_seconds=SPANS, ms=boosts, only_if_meetable=st.booleans()),
)
