import json
import pickle
import re
import sys
import threading

import hanoi_referee
import numpy as np
import pytest
from hanoi_referee import PuzzleError, grade, reward, strict_reward, tasks


def without_advice(value):
    """The command line adds its flags to the messages."""
    if isinstance(value, list):
        return [without_advice(item) for item in value]
    if isinstance(value, dict):
        return {key: without_advice(item) for key, item in value.items()}
    return re.sub(r"([:;] pass --| \(--|; --).*", "", value) if isinstance(value, str) else value


def test_grade_agrees_with_the_command_line(hanoi, root):
    lines = (root / "puzzle/tests/data/lists.jsonl").read_text(encoding="utf-8")
    verdicts = hanoi("check", "--local", "--batch", "-", stdin=lines)
    for record, expected in zip(map(json.loads, lines.splitlines()), verdicts, strict=True):
        if expected["cause"] == "BAD_RECORD":
            with pytest.raises(PuzzleError):
                grade(**record)
        else:
            found = grade(**{"extract": False, **record}).to_dict()
            assert without_advice(found) == without_advice(expected)


def test_tasks_agree_with_the_command_line(hanoi):
    flags = "-n 4..6 --count 5 --seed 9 --distance 3..8 --split test --rules adjacent"
    expected = hanoi("tasks", "--local", *flags.split())
    assert tasks(range(4, 7), 5, 9, distance=(3, 8), split="test", rules="adjacent") == expected


def test_a_row_serves_as_a_puzzle_anywhere():
    [row] = tasks(4, 1)
    assert hanoi_referee.Game(**row).remaining == int(row["optimal"])
    assert grade(**row, text=row["answer"]).score == grade(row["answer"], **row, text="").score == 1


def test_a_verdict_has_whole_numbers_and_pickles():
    verdict = grade("<think>AC</think>AB AB", disks=np.int64(64), all_answers=True, meta={"a": 1})
    assert (verdict.optimal, verdict.remaining) == (2**64 - 1, 2**64 - 2)
    assert [candidate.thinking for candidate in verdict.candidates] == [True, False]
    assert pickle.loads(pickle.dumps(verdict)) == verdict


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: grade("AC", disk=1), TypeError, "did you mean 'disks'"),
        (lambda: grade(7), TypeError, "must be a string"),
        (lambda: grade(disks=1), TypeError, "needs a text"),
        (lambda: grade("AC", disks=65), PuzzleError, "choose 1 to 64"),
        (lambda: grade("AC", rules="\ud800"), ValueError, "surrogate"),
        (lambda: tasks(1, 7), PuzzleError, "only 6"),
        (lambda: tasks(seed=-1), PuzzleError, "seed"),
        (lambda: tasks(colour="red"), TypeError, "colour"),
        (lambda: tasks(prompt="{disk}"), PuzzleError, "unknown slot {disk}"),
        (lambda: tasks(prompt="tripels"), PuzzleError, "moves, triples or step"),
        (lambda: tasks(samples=0), PuzzleError, "samples"),
        (lambda: tasks([3, 4, 5]), PuzzleError, "a whole number or a range"),
        (lambda: reward(["AC"], disks=[0]), PuzzleError, "choose 1 to 64"),
        (lambda: reward(["AC"], disks=[1, 1]), PuzzleError, "2 values"),
    ],
)
def test_a_mistake_is_an_ordinary_exception(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_reward_takes_columns_and_ignores_the_rest():
    rows = tasks(3, 4)
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    chats = [[{"role": "assistant", "content": row["answer"]}] for row in rows]
    assert reward(chats, prompts=columns["prompt"], trainer_state=object(), **columns) == [1.0] * 4
    assert reward(completions=columns["prompt"], **columns) == [0.0] * 4
    assert reward(["x z"], disks=1, peg_names=["x", "y", "z"]) == [1.0]


def test_no_completion_makes_reward_raise():
    endless = []
    endless.append(endless)
    odd = [None, 7, b"AC", "", "\0\0", [], {}, [{"role": "user"}], [object()], endless, "[" * 10**5]
    assert reward(odd, disks=1) == [0.0] * len(odd)
    lone = "\ud83d Done.\nA -> C"
    assert reward([lone, [{"role": "assistant", "content": lone}]], disks=1) == [1.0, 1.0]


def test_a_long_call_lets_other_threads_run():
    """With no switches forced on it, the other thread runs only if the call lets go of the GIL."""
    go, seen, text = threading.Event(), [], "A->B\nB->C\nC->A\n" * 200_000
    thread = threading.Thread(target=lambda: go.wait() and seen.append(True))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        assert any(grade(text).outcome == "unfinished" and seen for _ in range(20))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_the_manual_runs(root):
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) == 5
    for block in blocks:
        exec(block, {})
    [readme] = re.findall(r"```python\n(.*?)```", (root / "README.md").read_text(), re.DOTALL)
    names = {"ask_model": lambda prompt: "I pass."}
    exec(readme, names)
    assert names["scores"] == [0.0] * 8 and names["hanoi_referee"] is hanoi_referee


def test_strict_reward_takes_only_the_prompted_sentence():
    rows = tasks(disks=3, count=3, seed=2)
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    answers = columns["answer"]
    replies = [f"Let me see.\n{answers[0]}", f"{answers[1]}\nDone.", None]
    assert reward(replies, **columns) == [1.0, 1.0, 0.0]
    assert strict_reward(replies, **columns) == [1.0, 0.0, 0.0]
    assert strict_reward(["1>3", "A>B"], disks=1, template="{from}>{to}") == [1.0, 0.0]


def test_no_text_is_a_failure_even_where_no_moves_would_do():
    at_goal = {"from_peg": "A", "to_peg": "A"}
    chat = [{"role": "assistant", "content": None}]
    for verdict in (grade(None, **at_goal), grade(text=None, **at_goal), grade(chat, **at_goal)):
        assert (verdict.cause, verdict.score, verdict.optimal) == ("NO_MOVES", 0.0, 0)


def test_one_list_of_disk_names_serves_every_row():
    replies = ["[('a', 2), ('b', 3), ('a', 3)]", "[('b', 3)]"]
    assert reward(replies, disks=2, disk_names=["a", "b"]) == [1.0, 0.0]


def test_reward_guesses_at_no_columns_name():
    unrelated = {"n": [7], "goals": ["win"], "rule": ["x"], "templates": ["y"], "step": [12]}
    assert reward(["AC"], disks=[1], **unrelated) == [1.0]
    with pytest.warns(UserWarning, match="no column is called disks"):
        assert reward(["AC"], num_disks=[1]) != [1.0]


def test_another_tasks_row_gets_no_reward():
    [row] = tasks(3, 1)
    columns = {key: [value, None, float("nan")] for key, value in row.items()}
    assert reward([row["answer"]] * 3, **columns) == [1.0, None, None]
    assert strict_reward(["x", "x"], disks=[1, None], allow_reverse=True) == [0.0, None]
    assert reward(["AC", "AB"], disks=1, to_peg=[None, "B"]) == [1.0, 1.0]


@pytest.mark.parametrize("prompt", ["moves", "triples", "step"])
def test_each_prompts_rows_are_the_command_lines_and_grade_themselves(hanoi, prompt):
    rows = tasks([3, 4], 3, samples=2, prompt=prompt)
    assert rows == hanoi(*f"tasks --local -n 3..4 --count 3 --samples 2 --prompt {prompt}".split())
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    for score in (reward, strict_reward):
        assert score(columns["answer"], **columns) == [1.0] * 12
        assert score(columns["prompt"], **columns) == [0.0] * 12
    assert hanoi_referee.Game(**rows[0]).optimal == int(rows[0]["optimal"])


def test_a_prompt_may_be_a_wording_a_file_or_a_chat(tmp_path):
    (tmp_path / "prompt.txt").write_text("\ufeff{disks} disks\r\n", encoding="utf-8")
    towers = {"from_peg": "A", "to_peg": "C"}
    assert tasks(5, prompt=tmp_path / "prompt.txt", **towers)[0]["prompt"] == "5 disks"
    with pytest.warns(UserWarning, match="the start is random"):
        [row] = tasks(5, 1, prompt="{disks} disks", chat=True)
    assert row["prompt"] == [{"role": "user", "content": "5 disks"}]
