from hypothesis import strategies as st

words = st.text("ab é😀#:,-/*'\"\\[{\n", max_size=5)
keys = st.text("abé😀 :#", min_size=1, max_size=3)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
objects = st.dictionaries(keys, values, max_size=4)


@st.composite
def grown(draw, value):
    """The value with new members at the end of some of its objects and lists."""
    if isinstance(value, dict):
        extra = {"new": draw(values)} if draw(st.booleans()) else {}
        return {key: draw(grown(item)) for key, item in value.items()} | extra
    if isinstance(value, list):
        return [*value, *draw(st.lists(st.sampled_from(["new", {"new": [1]}]), max_size=2))]
    return value
