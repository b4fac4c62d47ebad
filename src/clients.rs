//! The configuration that each MCP client needs, and the file that it goes in.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, Item, Table};

pub const NAME: &str = "webnovel";
pub const PLACEHOLDER: &str = "TOKEN";
/// Codex reads the token from this variable, not from its file.
pub const CODEX_VARIABLE: &str = "WEBNOVEL_CLIENT_TOKEN";
/// Set for each tool, since Codex otherwise cuts replies at 12,000 bytes for a model that it does not know.
const CODEX_REPLY_TOKENS: u32 = 10_000;
const TOOLS: [&str; 16] = [
    "init", "next", "books", "status", "outline", "context", "review", "commit", "query", "pacing",
    "craft", "memory", "doctor", "revise", "history", "transfer",
];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Client {
    #[value(alias = "claude")]
    ClaudeCode,
    #[value(alias = "claude.ai")]
    ClaudeAi,
    Codex,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    #[value(alias = "gemini-cli")]
    Gemini,
    #[value(alias = "cherry")]
    CherryStudio,
    Rikkahub,
}

pub enum Route<'a> {
    Http { url: &'a str, token: &'a str },
    Stdio { command: String, arguments: Vec<String> },
}

impl Client {
    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::ClaudeAi => "Claude.ai",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::Vscode => "VS Code",
            Self::Gemini => "Gemini CLI",
            Self::CherryStudio => "Cherry Studio",
            Self::Rikkahub => "RikkaHub",
        }
    }

    /// A little under the size at which the client cuts a reply or moves it to a file: 50,000
    /// characters or 25,000 tokens in Claude Code, 40,000 characters in Gemini CLI, and in Codex
    /// four bytes for each of [`CODEX_REPLY_TOKENS`].
    pub fn reply_bytes(self) -> Option<u32> {
        match self {
            Self::ClaudeCode => Some(45_000),
            Self::Codex | Self::Gemini => Some(36_000),
            Self::Vscode => Some(7500),
            _ => None,
        }
    }

    pub fn can_run_programs(self) -> bool {
        !matches!(self, Self::ClaudeAi | Self::Rikkahub)
    }

    /// The key under which its configuration lists servers.
    pub fn list_key(self) -> &'static str {
        match self {
            Self::Codex => "mcp_servers",
            Self::Vscode => "servers",
            _ => "mcpServers",
        }
    }

    /// `None` for clients that are set up in their own settings screen.
    pub fn file(self, home: &Path) -> Option<PathBuf> {
        let folder = |variable, default| {
            let named = std::env::var_os(variable).filter(|folder| !folder.is_empty());
            named.map_or_else(|| home.join(default), PathBuf::from)
        };
        Some(match self {
            Self::ClaudeCode => folder("CLAUDE_CONFIG_DIR", "").join(".claude.json"),
            Self::Codex => folder("CODEX_HOME", ".codex").join("config.toml"),
            Self::Cursor => home.join(".cursor/mcp.json"),
            Self::Gemini => folder("GEMINI_CLI_HOME", "").join(".gemini/settings.json"),
            Self::Vscode if cfg!(target_os = "macos") => {
                home.join("Library/Application Support/Code/User/mcp.json")
            }
            Self::Vscode => folder("XDG_CONFIG_HOME", ".config").join("Code/User/mcp.json"),
            Self::ClaudeAi | Self::CherryStudio | Self::Rikkahub => return None,
        })
    }

    /// `existing` with this server's `entry` in it, or why it cannot be put there.
    pub fn merged(self, existing: Option<&str>, entry: &Value) -> Result<String, String> {
        let merge = if self == Self::Codex { merged_toml } else { merged_json };
        merge(existing, self.list_key(), entry)
    }

    /// The client's entry for this server.
    pub fn entry(self, route: &Route<'_>) -> Value {
        let mut entry = self.connection(route);
        match self {
            Self::Codex => {
                // Without this, an unattended Codex cancels `review`, which can search the web.
                entry["default_tools_approval_mode"] = "approve".into();
                let limit = json!({ "output_token_limit": CODEX_REPLY_TOKENS });
                let tools = TOOLS.map(|tool| (format!("{NAME}_{tool}"), limit.clone()));
                entry["tools"] = Value::from_iter(tools);
            }
            // An unattended Gemini offers no tools from a server that it does not trust.
            Self::Gemini => entry["trust"] = true.into(),
            _ => {}
        }
        entry
    }

    fn connection(self, route: &Route<'_>) -> Value {
        let (url, token) = match route {
            Route::Http { url, token } => (url, token),
            Route::Stdio { command, arguments } => {
                return match self {
                    Self::ClaudeCode | Self::Vscode => {
                        json!({ "type": "stdio", "command": command, "args": arguments })
                    }
                    _ => json!({ "command": command, "args": arguments }),
                };
            }
        };
        let budget = self.reply_bytes().map(|bytes| ("X-Reply-Bytes", bytes.to_string()));
        let headers = Value::from_iter(
            [("Authorization", format!("Bearer {token}"))].into_iter().chain(budget.clone()),
        );
        match self {
            Self::ClaudeCode | Self::Vscode => {
                json!({ "type": "http", "url": url, "headers": headers })
            }
            Self::ClaudeAi => json!({ "url": format!("{url}/{token}") }),
            Self::Codex => {
                json!({ "url": url, "bearer_token_env_var": CODEX_VARIABLE, "http_headers": Value::from_iter(budget) })
            }
            Self::Cursor => json!({ "url": url, "headers": headers }),
            Self::Gemini => json!({ "httpUrl": url, "headers": headers }),
            Self::CherryStudio => {
                json!({ "type": "streamableHttp", "baseUrl": url, "headers": headers })
            }
            Self::Rikkahub => json!({ "type": "streamable_http", "url": url, "headers": headers }),
        }
    }
}

fn not_a_table(key: &str) -> String {
    format!("{key} is not a table of servers")
}

fn merged_json(existing: Option<&str>, key: &str, entry: &Value) -> Result<String, String> {
    let mut file: serde_json::Map<String, Value> =
        serde_json::from_str(existing.unwrap_or("{}")).map_err(|error| error.to_string())?;
    let servers = file.entry(key).or_insert_with(|| json!({}));
    servers.as_object_mut().ok_or_else(|| not_a_table(key))?.insert(NAME.to_owned(), entry.clone());
    Ok(format!("{:#}\n", Value::Object(file)))
}

/// Keeps the file's comments and layout.
fn merged_toml(existing: Option<&str>, key: &str, entry: &Value) -> Result<String, String> {
    let file = existing.unwrap_or_default().parse::<DocumentMut>();
    let mut file = file.map_err(|error| error.message().to_owned())?;
    let entry = entry.serialize(ValueSerializer::new()).map_err(|error| error.to_string())?;
    let as_table = |item: Item| item.into_table().map_or_else(|value| value, Item::Table);
    let mut entry = as_table(Item::Value(entry));
    // One line for each tool, and not all of them on one.
    if let Some(tools) = entry.as_table_mut().and_then(|entry| entry.remove("tools")) {
        entry["tools"] = as_table(tools);
    }
    let mut implied = Table::new();
    implied.set_implicit(true);
    let servers = file.entry(key).or_insert(implied.into());
    servers.as_table_like_mut().ok_or_else(|| not_a_table(key))?.insert(NAME, entry);
    Ok(file.to_string())
}
