use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::reply::Reply;
use super::service::listed;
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
        call.write(|_| panic!("while the book is locked"))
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
    assert_eq!(answer.error, Some(Code::Internal));
    assert_eq!(serde_json::from_str::<Value>(&answer.text).unwrap()["error"]["code"], "internal");
    assert_eq!(toolbox.call(&caller, "status", Map::new(), None).error, None);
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
    let tools = json!(listed(false));
    for tool in tools.as_array().unwrap() {
        assert_flat(&tool["inputSchema"], tool["name"].as_str().unwrap());
        assert!(tool["annotations"]["readOnlyHint"].is_boolean());
        assert!(tool["description"].as_str().unwrap().len() <= 2048);
    }
    assert!(tools.to_string().len() <= 20_000, "{}", tools.to_string().len());
}

/// Codex gives every object a `properties` before it measures a schema.
fn bytes_in_codex(schema: &Value) -> usize {
    fn fill(node: &mut Value) {
        if node["type"] == "array" {
            fill(&mut node["items"]);
        } else if node["type"] == "object" {
            let mut properties = node["properties"].as_object().cloned().unwrap_or_default();
            properties.values_mut().for_each(fill);
            node["properties"] = properties.into();
        }
    }
    let mut schema = schema.clone();
    fill(&mut schema);
    schema.to_string().len()
}

#[test]
fn no_schema_is_so_large_that_codex_strips_its_descriptions() {
    for tool in listed(false) {
        let bytes = bytes_in_codex(&json!(tool.input_schema));
        assert!(bytes < 5000, "{} has {bytes} bytes", tool.name);
    }
}

#[test]
fn a_brief_listing_names_each_field_with_its_type_and_description() {
    let commit = listed(false).iter().find(|tool| tool.name == "webnovel_commit").unwrap();
    let deltas = &commit.input_schema["properties"]["deltas"]["properties"];
    let patch = &deltas["characters"]["items"]["properties"]["patch"]["description"];
    for (description, words) in [
        (patch, "status:active|departed|missing|dead"),
        (patch, "relationships[{name, dynamic, level:int (Closeness, 1-5)}]"),
        (&deltas["foreshadowing"]["description"], "paid[]"),
        (&deltas["secrets"]["description"], "hidden:bool"),
    ] {
        assert!(description.as_str().unwrap().contains(words), "{words} is not in {description}");
    }
}

#[test]
fn only_a_review_that_can_search_the_web_needs_approval() {
    let needing_approval = |searches_the_web| {
        let tools = listed(searches_the_web).iter().filter(|tool| {
            let hints = tool.annotations.as_ref().unwrap();
            let is_harmless =
                hints.read_only_hint == Some(true) || hints.destructive_hint == Some(false);
            !is_harmless || hints.open_world_hint != Some(false)
        });
        tools.map(|tool| &*tool.name).collect::<Vec<_>>()
    };
    assert_eq!(needing_approval(false), [""; 0]);
    assert_eq!(needing_approval(true), ["webnovel_review"]);
}
