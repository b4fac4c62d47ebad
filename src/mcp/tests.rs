use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::reply::Reply;
use super::service::LISTED;
use super::tools::Tool;
use super::*;
use crate::library::Result;

fn toolbox(root: &tempfile::TempDir) -> (Toolbox, Caller) {
    let library = Arc::new(Library::open(root.path(), None).unwrap());
    (Toolbox::new(library, Presentation::default()), Caller::local(Default::default(), "test"))
}

fn object(value: Value) -> Map<String, Value> {
    serde_json::from_value(value).unwrap()
}

#[derive(Deserialize, JsonSchema)]
struct Faulty {}

impl Tool for Faulty {
    const NAME: &str = "faulty";
    const DESCRIPTION: &str = "";

    fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        call.book(|_| panic!("while the book is locked"))
    }
}

#[test]
fn a_panic_becomes_an_error_reply_and_frees_the_book() {
    let root = tempfile::tempdir().unwrap();
    let (toolbox, caller) = toolbox(&root);
    toolbox.call(&caller, "init", object(json!({ "bookId": "b" })), None);

    let arguments = object(json!({ "json": true }));
    let answer = toolbox.run(
        Call::new(&toolbox, &caller, &arguments),
        &Definition::of::<Faulty>(),
        arguments,
    );
    assert_eq!(answer.refusal, Some(Code::Internal));
    assert_eq!(serde_json::from_str::<Value>(&answer.text).unwrap()["error"]["code"], "internal");
    assert_eq!(toolbox.call(&caller, "status", Map::new(), None).refusal, None);
}

fn assert_flat(node: &Value, path: &str) {
    let allowed = ["type", "description", "enum", "items", "properties", "required"];
    for key in node.as_object().unwrap().keys() {
        assert!(allowed.contains(&key.as_str()), "{path} has {key}");
    }
    assert!(node["type"].is_string(), "{path}");
    for choice in node["enum"].as_array().into_iter().flatten() {
        assert!(node["description"].as_str().unwrap().contains(choice.as_str().unwrap()), "{path}");
    }
    if node["type"] == "array" {
        assert_flat(&node["items"], path);
    }
    for (name, property) in node["properties"].as_object().into_iter().flatten() {
        assert_flat(property, &format!("{path}.{name}"));
    }
}

#[test]
fn schemas_are_flat_and_leave_room_for_the_other_tools() {
    let tools = json!(*LISTED);
    for tool in tools.as_array().unwrap() {
        assert_flat(&tool["inputSchema"], tool["name"].as_str().unwrap());
        assert!(tool["annotations"]["readOnlyHint"].is_boolean());
        assert!(tool["description"].as_str().unwrap().len() <= 2048);
    }
    assert!(tools.to_string().len() <= 20_000, "{}", tools.to_string().len());
}
