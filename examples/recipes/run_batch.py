"""Answers an OpenAI Batch file with a small model on this machine, as a provider would.

python run_batch.py < requests.jsonl > output.jsonl
"""

import json
import sys
from itertools import groupby

import transformers

transformers.set_seed(0)
requests = [json.loads(line) for line in sys.stdin]
name = requests[0]["body"]["model"]
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype="float32")

# The samples of one task are made together.
for body, group in groupby(requests, key=lambda request: request["body"]):
    ids = [request["custom_id"] for request in group]
    prompt = tokenizer.apply_chat_template(
        body["messages"], add_generation_prompt=True, return_tensors="pt", return_dict=True
    )
    outputs = model.generate(
        **prompt,
        do_sample=True,
        temperature=body.get("temperature", 1.0),
        max_new_tokens=body.get("max_completion_tokens", 512),
        num_return_sequences=len(ids),
    )
    for custom_id, tokens in zip(
        ids, outputs[:, prompt["input_ids"].shape[1] :].tolist(), strict=True
    ):
        has_ended = tokenizer.eos_token_id in tokens
        count = tokens.index(tokenizer.eos_token_id) + 1 if has_ended else len(tokens)
        message = {
            "role": "assistant",
            "content": tokenizer.decode(tokens, skip_special_tokens=True),
        }
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "stop" if has_ended else "length",
        }
        reply = {"model": name, "choices": [choice], "usage": {"completion_tokens": count}}
        response = {"status_code": 200, "body": reply}
        print(json.dumps({"custom_id": custom_id, "response": response, "error": None}), flush=True)
