"""Each recipe against its real library. scripts/check-recipes runs these."""

import asyncio
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import hanoi_referee
import pytest

HERE = Path(__file__).resolve().parent
SERVER = Path(os.environ.get("HANOI_BINARIES", HERE.parents[1] / "target/debug")) / "hanoi-server"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def provider():
    """The URL of a stand-in for OpenAI's API, which solves the tasks of 4 disks and no others."""
    answers = {row["prompt"]: row["answer"] for row in hanoi_referee.tasks(4, 100, split="test")}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            content = answers.get(request["messages"][-1]["content"], "I give up.")
            message = {"role": "assistant", "content": content}
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            reply = {"id": "1", "object": "chat.completion", "created": 0, "model": "m"}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({**reply, "choices": [choice]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def test_verl_scores_its_own_data(tmp_path):
    import datasets
    import numpy as np
    import torch
    import transformers
    import verl
    from omegaconf import OmegaConf
    from verl.trainer.ppo.reward import get_custom_reward_fn
    from verl.workers.reward_manager import NaiveRewardManager

    subprocess.run([sys.executable, HERE / "verl_reward.py"], cwd=tmp_path, check=True)
    row = datasets.Dataset.from_parquet(str(tmp_path / "train.parquet"))[0]
    function = {"path": str(HERE / "verl_reward.py"), "name": "compute_score"}
    score = get_custom_reward_fn(OmegaConf.create({"reward": {"custom_reward_function": function}}))
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALL_MODEL)
    answer = json.loads(row["reward_model"]["ground_truth"])["answer"]
    prompts = tokenizer([row["prompt"][0]["content"]] * 2, return_tensors="pt")
    replies = tokenizer([answer, "I give up."], return_tensors="pt", padding=True)
    mask = torch.cat([prompts.attention_mask, replies.attention_mask], dim=1)
    batch = verl.DataProto.from_dict(
        {"prompts": prompts.input_ids, "responses": replies.input_ids, "attention_mask": mask},
        {key: np.array([row[key]] * 2, dtype=object) for key in ("data_source", "reward_model")},
    )
    assert NaiveRewardManager(tokenizer, 0, score)(batch).sum(dim=1).tolist() == [1.0, 0.0]


def test_verifiers_evaluates_a_model(provider, monkeypatch):
    import verifiers

    monkeypatch.syspath_prepend(HERE)
    monkeypatch.setenv("KEY", "none")
    environment = verifiers.load_environment("verifiers_env", disks="4..5", count=2)
    client = verifiers.ClientConfig(api_base_url=provider, api_key_var="KEY")
    results = asyncio.run(environment.evaluate(client, "m"))
    assert sorted(output["reward"] for output in results["outputs"]) == [0.0, 0.0, 1.0, 1.0]


def test_lm_eval_evaluates_a_model(provider):
    import lm_eval
    from lm_eval.tasks import TaskManager

    results = lm_eval.simple_evaluate(
        "local-chat-completions",
        {"model": "m", "base_url": f"{provider}/chat/completions"},
        tasks=["hanoi"],
        apply_chat_template=True,
        task_manager=TaskManager(include_path=str(HERE / "lm_eval"), include_defaults=False),
    )
    assert results["results"]["hanoi"]["solved,none"] == 0.25


def test_an_agent_plays_through_mcp():
    from mcp import Client, StdioServerParameters

    async def play(address):
        script, variables = str(HERE / "mcp_server.py"), {"HANOI_SERVER": address}
        parameters = StdioServerParameters(command=sys.executable, args=[script], env=variables)
        async with Client(parameters) as agent:

            async def call(tool, **arguments):
                return (await agent.call_tool(tool, arguments)).content[0].text

            game = re.search(f"http://{address}/s/(\\w+)", await call("new_game", disks=2))[1]
            moves = ["AB", "AB", "AC", "BC"]
            said = [await call("move", game_id=game, from_peg=a, to_peg=b) for a, b in moves]
            assert said[1].startswith("Refused: disk 2") and said[3] == "Solved in 3 moves."
            return game

    command = [SERVER, "--in-memory", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={}) as server:
        try:
            address = server.stdout.readline().split()[-1].decode()
            assert hanoi_referee.connect(address).game(asyncio.run(play(address))).solved
        finally:
            server.kill()


def test_run_batch_answers_each_request():
    body = {"model": SMALL_MODEL, "messages": [{"role": "user", "content": "Count to 100."}]}
    lines = [{"custom_id": name, "body": {**body, "max_completion_tokens": 2}} for name in "ab"]
    requests = "".join(json.dumps(line) + "\n" for line in lines)
    command = [sys.executable, HERE / "run_batch.py"]
    output = subprocess.run(command, input=requests, capture_output=True, text=True, check=True)
    replies = [json.loads(line) for line in output.stdout.splitlines()]
    assert [reply["custom_id"] for reply in replies] == ["a", "b"]
    assert replies[0]["response"]["body"]["choices"][0]["finish_reason"] == "length"
