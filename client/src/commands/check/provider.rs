//! A line of the output of OpenAI's or Anthropic's batch API. vLLM writes OpenAI's form.

use hanoi_puzzle::notation::{Cause, ReadError};
use hanoi_puzzle::record::{Record, bad_record, last_reply};
use hanoi_puzzle::text::escape;
use serde_json::{Value, json};

use crate::json::Completion;

const LONGEST_ERROR: usize = 300;

/// What a model said once. A request that failed has a bad record as its text.
pub struct Reply {
    pub text: Result<String, ReadError>,
    pub completion: Completion,
}

impl Reply {
    /// A record may use these keys for something else, so a value of another type is ignored.
    pub fn of_plain(record: &Record) -> Self {
        let [model, tokens, truncated] =
            ["model", "tokens", "truncated"].map(|key| field(record, key).unwrap_or_default());
        Self { text: record.text(), completion: completion(&model, &tokens, truncated.as_bool()) }
    }

    fn of_message(message: Value, completion: Completion) -> Self {
        let text = last_reply(&[message]).and_then(|text| match text.is_empty() {
            true => Err(ReadError::from(Cause::NoMoves).saying("the reply has no text")),
            false => Ok(text),
        });
        Self { text, completion }
    }

    fn failed(why: &Value) -> Self {
        let message = why.pointer("/error/message").or(why.get("message")).unwrap_or(why);
        let message = message.as_str().map_or_else(|| message.to_string(), str::to_owned);
        let message = escape(&message[..message.floor_char_boundary(LONGEST_ERROR)]);
        let error = bad_record(format_args!("the request failed at the provider: {message}"));
        Self { text: Err(error), completion: Completion::default() }
    }

    fn malformed(why: &str) -> Self {
        Self { text: Err(bad_record(why)), completion: Completion::default() }
    }
}

fn field(record: &Record, key: &str) -> serde_json::Result<Value> {
    record.get(key).map_or(Ok(Value::Null), |json| serde_json::from_str(json.get()))
}

fn completion(model: &Value, tokens: &Value, truncated: Option<bool>) -> Completion {
    let is_count = |number: &f64| number.fract() == 0.0 && *number >= 0.0;
    let tokens = tokens.as_f64().filter(is_count).map(|number| number as u64);
    Completion { model: model.as_str().map(str::to_owned), tokens, truncated }
}

/// At least one reply, if `record` is a provider's line.
pub fn replies(record: &Record) -> Option<Vec<Reply>> {
    record.get("custom_id").filter(|_| record.get("text").is_none())?;
    let [Ok(result), Ok(response), Ok(error)] =
        ["result", "response", "error"].map(|key| field(record, key))
    else {
        return Some(vec![Reply::malformed(
            "the reply is not valid Unicode, or is nested too deeply",
        )]);
    };
    if result["type"].is_string() {
        Some(vec![anthropic(&result)])
    } else if !error.is_null() {
        Some(vec![Reply::failed(&error)])
    } else if response.is_object() {
        Some(openai(&response))
    } else {
        let why = "this is a request, not a reply; the requests go after --tasks";
        record.get("body").or(record.get("params")).map(|_| vec![Reply::malformed(why)])
    }
}

fn anthropic(result: &Value) -> Reply {
    let message = &result["message"];
    match result["type"].as_str() {
        Some("succeeded") => {
            let is_cut = |reason| ["max_tokens", "model_context_window_exceeded"].contains(&reason);
            let truncated = message["stop_reason"].as_str().map(is_cut);
            let known =
                completion(&message["model"], &message["usage"]["output_tokens"], truncated);
            Reply::of_message(json!({"role": "assistant", "content": message["content"]}), known)
        }
        Some("errored") => Reply::failed(&result["error"]),
        _ => Reply::failed(&result["type"]),
    }
}

fn openai(response: &Value) -> Vec<Reply> {
    let (body, status) = (&response["body"], response["status_code"].as_u64().unwrap_or(200));
    if !body["error"].is_null() {
        return vec![Reply::failed(&body["error"])];
    } else if !(200..300).contains(&status) {
        return vec![Reply::failed(&format!("status {status}").into())];
    }
    match (body["choices"].as_array(), body["output"].as_array()) {
        (Some(choices), _) if !choices.is_empty() => {
            // The usage is that of all the choices together.
            let tokens = Some(&body["usage"]["completion_tokens"]).filter(|_| choices.len() == 1);
            let tokens = tokens.unwrap_or(&Value::Null);
            choices.iter().map(|one| choice(one, &body["model"], tokens)).collect()
        }
        (_, Some(items)) => vec![output_items(items, body)],
        _ => vec![Reply::malformed("the response has neither \"choices\" nor \"output\"")],
    }
}

/// One choice of `/v1/chat/completions` or of `/v1/completions`.
fn choice(choice: &Value, model: &Value, tokens: &Value) -> Reply {
    let (message, reason) = (&choice["message"], choice["finish_reason"].as_str());
    if let Some(reason @ ("error" | "abort")) = reason {
        return Reply::failed(&format!("its finish_reason is {reason}").into());
    }
    // vLLM and DeepSeek give the thinking beside the content.
    let thinking = message["reasoning_content"].as_str().or(message["reasoning"].as_str());
    let mut parts = Vec::from_iter(thinking.map(|text| json!({"type": "thinking", "text": text})));
    match message.get("content").unwrap_or(&choice["text"]) {
        Value::Array(said) => parts.extend_from_slice(said),
        said => parts.push(said.clone()),
    }
    let known = completion(model, tokens, reason.map(|reason| reason == "length"));
    Reply::of_message(json!({"role": "assistant", "content": parts}), known)
}

/// The items of `/v1/responses`: its reasoning, and then its last message.
fn output_items(items: &[Value], body: &Value) -> Reply {
    let truncated = match body["status"].as_str() {
        Some("incomplete") => Some(body["incomplete_details"]["reason"] == "max_output_tokens"),
        Some("completed") => Some(false),
        Some(other) => return Reply::failed(&format!("its status is {other}").into()),
        None => None,
    };
    let reasoning = items.iter().filter(|item| item["type"] == "reasoning");
    let texts = reasoning.filter_map(|item| {
        item["content"].as_array().filter(|it| !it.is_empty()).or(item["summary"].as_array())
    });
    let thinking = texts.flatten().map(|part| json!({"type": "thinking", "text": part["text"]}));
    let last = items.iter().rfind(|item| item["type"] == "message").unwrap_or(&Value::Null);
    let parts: Vec<Value> =
        thinking.chain(last["content"].as_array().into_iter().flatten().cloned()).collect();
    let known = completion(&body["model"], &body["usage"]["output_tokens"], truncated);
    Reply::of_message(json!({"role": "assistant", "phase": last["phase"], "content": parts}), known)
}
