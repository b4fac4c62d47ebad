//! What an argument may be, derived from its Rust type.
//!
//! Types say more than JSON Schema can through `#[schemars(extend(...))]`:
//!
//! | Key | Meaning |
//! |---|---|
//! | `x-primary` | The field that a bare value stands for: `"沈砚"` is `{"name": "沈砚"}` |
//! | `x-secondary` | The field that the value stands for in `{"沈砚": "friend"}` |
//! | `x-rest` | The field that takes keys which fit nowhere else |
//! | `x-clears` | A blank string is a value, and not an omission |
//! | `x-long` | A document: kept as sent, and limited by the library |
//! | `x-join` | What joins a list that was sent for this text |
//! | `x-split` | A list of short names, so one string for it is split at commas and arrows |
//! | `x-described` | A list of texts, where `{"name": …, "description": …}` is run together |
//! | `x-chapter` | A number, or the label of an unnumbered chapter |
//! | `x-unlisted`, `x-opaque`, `x-names`, `x-joined`, `x-brief` | See [`Listing`] |

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::msg;
use crate::text::Message;

pub const MAX_STRING_LEN: usize = 4000;
pub const MAX_LIST_LEN: usize = 5000;

#[derive(Clone, Debug)]
pub struct Shape {
    pub(super) kind: Kind,
    pub(super) listing: Listing,
    description: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Text(Text),
    Integer { min: i64, max: i64 },
    Number,
    Boolean,
    Choice(Vec<String>),
    Chapter,
    List(List),
    Record(Record),
    Any,
}

#[derive(Clone, Debug)]
pub struct Text {
    /// `None` for a document.
    pub limit: Option<usize>,
    pub clears: bool,
    pub join: String,
}

#[derive(Clone, Debug)]
pub struct List {
    pub item: Box<Shape>,
    pub limit: usize,
    pub splits: bool,
    pub described: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub fields: Vec<Field>,
    /// Takes keys of the author's own.
    pub open: bool,
    pub primary: Option<String>,
    pub secondary: Option<String>,
    pub rest: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub required: bool,
}

/// How an argument appears in the tool list, where every byte is paid for on every turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listing {
    Full,
    /// Accepted, but not shown.
    Unlisted,
    /// An object, or a list of them, whose fields are not spelled out.
    Opaque,
    /// A list of records, shown as a list of their names.
    Names,
    /// A choice or a list of them, shown as a string with no `enum`: its description gives the words.
    Joined,
    /// A record or a list of them, whose fields are given in its description, at half the size.
    Brief,
}

impl Shape {
    pub fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<T>();
        Self { description: None, ..Self::from_schema(schema.as_value()) }
    }

    /// Adds the fields of `common`, of which only those named in `listed` are shown.
    pub fn including(mut self, common: Self, listed: &[&str]) -> Self {
        if let (Kind::Record(record), Kind::Record(common)) = (&mut self.kind, common.kind) {
            record.fields.extend(common.fields.into_iter().map(|mut field| {
                if !listed.contains(&field.name.as_str()) {
                    field.shape.listing = Listing::Unlisted;
                }
                field
            }));
        }
        self
    }

    /// A schema that every client takes: one `type` a node, and no references or alternatives.
    pub fn publish(&self) -> Map<String, Value> {
        let mut description = self.description.clone();
        let schema = match (&self.kind, self.listing) {
            (Kind::List(_), Listing::Opaque) => {
                json!({ "type": "array", "items": { "type": "object" } })
            }
            (_, Listing::Opaque) | (Kind::Any, _) => json!({ "type": "object" }),
            (kind, Listing::Brief) => {
                let fields = self.signature();
                description =
                    Some(description.map_or(fields.clone(), |text| format!("{text}. {fields}")));
                match kind {
                    Kind::List(_) => json!({ "type": "array", "items": { "type": "object" } }),
                    _ => json!({ "type": "object" }),
                }
            }
            (_, Listing::Names) => json!({ "type": "array", "items": { "type": "string" } }),
            (Kind::List(_), Listing::Joined) | (Kind::Text(_), _) => json!({ "type": "string" }),
            (Kind::Integer { .. } | Kind::Chapter, _) => json!({ "type": "integer" }),
            (Kind::Number, _) => json!({ "type": "number" }),
            (Kind::Boolean, _) => json!({ "type": "boolean" }),
            (Kind::Choice(choices), _) => {
                // Some clients strip `enum`, so the description has the values too.
                description = match description {
                    Some(text) if self.listing == Listing::Joined => Some(text),
                    Some(text) if choices.iter().all(|choice| text.contains(choice)) => Some(text),
                    Some(text) => Some(format!("{}. {text}", choices.join("|"))),
                    None => Some(choices.join("|")),
                };
                match self.listing {
                    Listing::Joined => json!({ "type": "string" }),
                    _ => json!({ "type": "string", "enum": choices }),
                }
            }
            (Kind::List(list), _) => json!({ "type": "array", "items": list.item.publish() }),
            (Kind::Record(record), _) => record.publish(),
        };
        let mut schema = schema.as_object().cloned().unwrap_or_default();
        schema.extend(description.map(|text| ("description".to_owned(), text.into())));
        schema
    }

    /// Its type in the notation of a brief listing, which is empty for text.
    fn signature(&self) -> String {
        match &self.kind {
            Kind::Text(_) => String::new(),
            Kind::Integer { .. } | Kind::Chapter => "int".to_owned(),
            Kind::Number => "number".to_owned(),
            Kind::Boolean => "bool".to_owned(),
            Kind::Choice(choices) => choices.join("|"),
            Kind::List(_) if self.listing == Listing::Names => "[]".to_owned(),
            Kind::List(list) => format!("[{}]", list.item.signature()),
            Kind::Record(record) => {
                let fields: Vec<_> = record.listed().map(Field::signature).collect();
                format!("{{{}}}", fields.join(", "))
            }
            Kind::Any => "{}".to_owned(),
        }
    }

    /// What is wrong with `key=value`, as a text writes a call. A value in capitals stands for any.
    pub fn problem_with(&self, key: &str, value: &str) -> Option<Message> {
        let record = self.record()?;
        let Some(field) = record.field(key) else { return Some(record.unknown_key(key)) };
        let Kind::Choice(choices) = &field.shape.kind else { return None };
        let is_literal = value.starts_with(|c: char| c.is_ascii_lowercase());
        (is_literal && !choices.iter().any(|choice| choice == value)).then(|| {
            msg!("arg-not-a-choice", path = key, given = value, choices = choices.join(", "))
        })
    }

    pub(super) fn record(&self) -> Option<&Record> {
        match &self.kind {
            Kind::Record(record) => Some(record),
            _ => None,
        }
    }

    fn from_schema(schema: &Value) -> Self {
        let has = |key: &str| schema.get(key).is_some();
        let text = |key: &str| schema[key].as_str().map(str::to_owned);
        let size = |key: &str| schema[key].as_u64().map(|size| size as usize);
        // An optional value has the types `[T, "null"]`.
        let kind = match schema["type"].as_str().or(schema["type"][0].as_str()) {
            _ if has("x-chapter") => Kind::Chapter,
            _ if has("enum") => {
                let choices =
                    schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
                Kind::Choice(choices.map(str::to_owned).collect())
            }
            Some("string") => Kind::Text(Text {
                limit: (!has("x-long")).then(|| size("maxLength").unwrap_or(MAX_STRING_LEN)),
                clears: has("x-clears"),
                join: text("x-join")
                    .unwrap_or_else(|| if has("x-long") { "\n\n" } else { "; " }.to_owned()),
            }),
            Some("integer") => {
                let bound = i64::from(i32::MAX);
                let (min, max) = (schema["minimum"].as_i64(), schema["maximum"].as_i64());
                Kind::Integer { min: min.unwrap_or(-bound), max: max.unwrap_or(bound) }
            }
            Some("number") => Kind::Number,
            Some("boolean") => Kind::Boolean,
            Some("array") => {
                let item =
                    Box::new(Self { description: None, ..Self::from_schema(&schema["items"]) });
                let splits =
                    has("x-split") || matches!(item.kind, Kind::Choice(_) | Kind::Integer { .. });
                Kind::List(List {
                    item,
                    limit: size("maxItems").unwrap_or(MAX_LIST_LEN),
                    splits,
                    described: has("x-described"),
                })
            }
            Some("object") => {
                let required = |name: &str| {
                    schema["required"].as_array().is_some_and(|all| all.contains(&name.into()))
                };
                let properties = schema["properties"].as_object().into_iter().flatten();
                let fields = properties.map(|(name, field)| Field {
                    name: name.clone(),
                    shape: Self::from_schema(field),
                    required: required(name),
                });
                Kind::Record(Record {
                    fields: fields.collect(),
                    open: has("additionalProperties"),
                    primary: text("x-primary"),
                    secondary: text("x-secondary"),
                    rest: text("x-rest"),
                })
            }
            _ => Kind::Any,
        };
        let listings = [
            ("x-unlisted", Listing::Unlisted),
            ("x-opaque", Listing::Opaque),
            ("x-names", Listing::Names),
            ("x-joined", Listing::Joined),
            ("x-brief", Listing::Brief),
        ];
        let listing = listings.into_iter().find(|(key, _)| has(key));
        let listing = listing.map_or(Listing::Full, |(_, listing)| listing);
        Self { kind, listing, description: text("description").map(|text| text.replace('\n', " ")) }
    }
}

impl Field {
    /// As in `level:int (Closeness, 1-5)`.
    fn signature(&self) -> String {
        let kind = self.shape.signature();
        let colon = if kind.starts_with(char::is_alphanumeric) { ":" } else { "" };
        let note = self.shape.description.as_ref().map(|text| format!(" ({text})"));
        format!("{}{colon}{kind}{}", self.name, note.unwrap_or_default())
    }
}

impl Record {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Whether it has a place for a key that is none of its fields.
    pub fn takes_any_key(&self) -> bool {
        self.open || self.rest.is_some()
    }

    /// The refusal of the key at `path`, which names the keys that it does take.
    pub fn unknown_key(&self, path: &str) -> Message {
        let known: Vec<&str> = self.listed().map(|field| field.name.as_str()).collect();
        msg!("arg-unknown", path = path, known = known.join(", "))
    }

    fn listed(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.shape.listing != Listing::Unlisted)
    }

    fn publish(&self) -> Value {
        let properties: Map<_, _> =
            self.listed().map(|field| (field.name.clone(), field.shape.publish().into())).collect();
        let required: Vec<_> =
            self.listed().filter(|field| field.required).map(|field| &field.name).collect();
        let mut schema = json!({ "type": "object" });
        if !properties.is_empty() {
            schema["properties"] = properties.into();
        }
        if !required.is_empty() {
            schema["required"] = json!(required);
        }
        schema
    }
}
