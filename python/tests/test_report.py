import json

import pytest
from hanoi_referee import grade, report, tasks


@pytest.fixture
def verdicts():
    replies = ["AB AB AB", "", None, "A C"]
    return [
        grade(
            row["answer"] if (at + shift) % 3 else replies[at % 4],
            **row,
            model=model,
            tokens=at if at else None,
            truncated=at % 5 == 0,
            meta={"half": at % 2} if at > 3 else None,
        )
        for shift, model in enumerate(["large", "small"])
        for at, row in enumerate(tasks((2, 3), 6, samples=4))
    ]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--by model,disks --pass-at 1 --pass-at 4", {"by": ["model", "disks"], "pass_at": [1, 4]}),
        ("--by meta.half --pass-at 2", {"by": "meta.half", "pass_at": 2}),
        ("--by disks --compare model", {"by": "disks", "compare": "model"}),
    ],
)
def test_every_form_of_verdict_gives_the_command_lines_report(hanoi, verdicts, flags, options):
    lines = "\n".join(json.dumps(verdict.to_dict()) for verdict in verdicts)
    expected = hanoi("report", "-", *flags.split(), stdin=lines)
    for form in (verdicts, (v.to_dict() for v in verdicts), [v.to_row() for v in verdicts]):
        assert report(form, **options) == expected


def test_every_row_has_the_same_keys_and_types(verdicts):
    odd = [grade(None, disks=64), grade("AB", disks=30, pegs=5, id=7, meta=[1])]
    shapes = {
        tuple((key, type(value)) for key, value in v.to_row().items()) for v in verdicts + odd
    }
    [shape] = shapes
    assert {kind for _, kind in shape} == {str, int, float, bool}


def test_a_mistake_is_named(verdicts):
    with pytest.raises(ValueError, match="modle: no verdict has that key"):
        report(verdicts, by="modle")
    with pytest.raises(ValueError, match="no verdicts"):
        report([])
    with pytest.raises(ValueError, match="not a verdict"):
        report([{"score": 1}])
