//! The assistant's last message in a chat.

use serde_json::Value;

use crate::notation::Read;
use crate::record::bad_record;
use crate::samples::rule;

/// The last assistant's message of a chat. Parts of it that are thinking come in thinking tags,
/// and any other part that is not known to be final text is left out.
pub fn last_reply(messages: &[Value]) -> Read<String> {
    let has_role =
        |it: &&Value| it["role"].as_str().unwrap_or("").eq_ignore_ascii_case("assistant");
    let Some(message) = messages.iter().rfind(has_role) else {
        return Err(bad_record("\"text\" is a chat with no assistant's message"));
    };
    let why = "in \"text\", a message's \"content\" must be a string or a list of parts";
    let text = match &message["content"] {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().filter_map(part_text).reduce(join).unwrap_or_default(),
        Value::Null => String::new(),
        _ => return Err(bad_record(why)),
    };
    // Harmony's messages have a channel, and those of OpenAI's Responses a phase.
    let is_final = |key: &str| message[key].as_str().is_none_or(|name| name.starts_with("final"));
    let is_call =
        message["recipient"].as_str().is_some_and(|name| !["all", "user"].contains(&name));
    let is_message =
        message["type"].as_str().is_none_or(|kind| ["message", "text"].contains(&kind));
    let is_said = (is_final("channel") && is_final("phase") || !rule("message-on-another-channel"))
        && (is_message && !is_call || !rule("message-to-a-tool"));
    Ok(if is_said { text } else { as_thinking(&text) })
}

/// A provider may cut a sentence in two, as at a citation. Any other part starts a new line.
fn join(text: String, next: String) -> String {
    let is_at_a_space = text.ends_with(' ') || next.starts_with(' ');
    let is_in_sentence = text.trim_end_matches(' ').ends_with(char::is_lowercase)
        || next.trim_start_matches(' ').starts_with(char::is_lowercase)
        || !rule("part-after-a-whole-sentence");
    let goes_on = is_at_a_space && is_in_sentence && rule("line-cut-into-two-parts");
    text + if goes_on { "" } else { "\n" } + &next
}

fn part_text(part: &Value) -> Option<String> {
    let (kind, text) = (part["type"].as_str(), part.as_str().or(part["text"].as_str()));
    // The text parts of Gemini and Bedrock have no type.
    match kind.unwrap_or("text") {
        _ if part["thought"] == true && rule("gemini-thought") => text.map(as_thinking),
        "text" | "output_text" => text.map(str::to_owned),
        "thinking" | "reasoning" | "reasoning_text" => {
            text.or(part[kind?].as_str()).map(as_thinking)
        }
        _ => text.filter(|_| !rule("part-of-an-unknown-type")).map(str::to_owned),
    }
}

/// Only a mark that starts with `<` can end this span, and so those are spoiled.
fn as_thinking(text: &str) -> String {
    let spoiled = if rule("closer-inside-a-thinking-part") { "‹" } else { "<" };
    format!("<think>{}</think>", text.replace('<', spoiled).replace("[EOS]", ""))
}
