import inspect_ai
import pytest
from hanoi_referee import tasks
from inspect_ai.model import ModelOutput, ModelUsage, get_model


@pytest.fixture
def evaluate(tmp_path):
    """Runs a task by its entry point, on a mock model that gives these outputs in turn."""

    def run(task, outputs, **arguments):
        for output in outputs:
            # Without a count of tokens, the mock model would download a tokenizer.
            output.usage = ModelUsage()
        model = get_model("mockllm/model", custom_outputs=outputs)
        options = {"log_dir": str(tmp_path), "display": "none", "max_samples": 1}
        [log] = inspect_ai.eval(f"hanoi_referee/{task}", model, task_args=arguments, **options)
        assert log.status == "success", log.error
        return log

    return run


def means(log):
    return {score.name: score.metrics["mean"].value for score in log.results.scores}


def test_written_solutions_are_scored(evaluate):
    replies = [f"Here it is:\n{tasks(3, 2)[0]['answer']}", "I pass."]
    outputs = [ModelOutput.from_content("mockllm", reply) for reply in replies]
    assert means(evaluate("hanoi", outputs, disks=3, count=2)) == {"solved": 0.5, "score": 0.5}


def test_the_model_plays_through_the_tool(evaluate):
    calls = [{"from_peg": move[0], "to_peg": move[1]} for move in ["AB", "AB", "AC", "BC"]]
    outputs = [ModelOutput.for_tool_call("mockllm", "move", call) for call in calls]
    log = evaluate("hanoi_play", outputs, disks=2, from_peg="A", to_peg="C")
    assert means(log) == {"solved": 1, "score": 1, "refused": 1, "solved_without_refusal": 0}
    [score] = log.samples[0].scores.values()
    assert score.metadata["refused"] == 1


def test_a_model_that_stops_is_scored_on_its_progress(evaluate):
    outputs = [
        ModelOutput.for_tool_call("mockllm", "move", {"from_peg": "A", "to_peg": "B"}),
        ModelOutput.from_content("mockllm", "Move disk 2 from A to C, and then B to C."),
    ]
    log = evaluate("hanoi_play", outputs, disks=2, from_peg="A", to_peg="C")
    expected = {"solved": 0, "score": 0.4 / 3, "refused": 0, "solved_without_refusal": 0}
    assert means(log) == pytest.approx(expected)


def test_a_game_with_no_refusal_is_counted(evaluate):
    outputs = [ModelOutput.for_tool_call("mockllm", "move", {"from_peg": "A", "to_peg": "C"})]
    log = evaluate("hanoi_play", outputs, disks=[1, 1], from_peg="A", to_peg="C")
    assert means(log)["solved_without_refusal"] == 1
